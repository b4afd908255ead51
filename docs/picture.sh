#!/bin/sh
# Prints a picture of Neovim with the lines of `ensue init nvim`, after a rename by hand and a repeated edit.
# picture.sh ENSUE PYTHON [dark|light], where that Python has the package rich.
set -eu
background=${3:-dark}
home=$(mktemp -d)
screen() { tmux -u -f /dev/null -S "$home/socket" "$@"; }
await() {
  for _ in $(seq 40); do screen capture-pane -p | grep -q "$1" && return; sleep 0.5; done
  echo "the screen never showed: $1" >&2
  screen capture-pane -p >&2
  return 1
}
trap 'screen kill-server; sleep 1; rm -rf "$home"' EXIT
"$1" init nvim >"$home/init.lua"
mkdir "$home/shop"
cd "$home/shop"
printf 'module shop\n\ngo 1.22\n' >go.mod
cat >price.go <<'END'
package shop

func Total(prices ...int) int {
	return len(prices)
}
END
cat >cart.go <<'END'
package shop

func first(name string) int {
	cart := open(name)
	return cart.prices[0]
}

func size(name string) int {
	cart := open(name)
	return len(cart.prices)
}

func due(name string) int {
	cart := open(name)
	return Total(cart.prices...)
}
END
cat >store.go <<'END'
package shop

type Cart struct{ prices []int }

func open(string) *Cart { return nil }

func (*Cart) lock()   {}
func (*Cart) unlock() {}
END
# In so small a project the guess is right at the usual threshold, and the picture is to show one each time.
mkdir "$home/ensue"
echo 'threshold = 0.25' >"$home/ensue/config.toml"
GOCACHE=$(go env GOCACHE) XDG_STATE_HOME=$home XDG_CONFIG_HOME=$home XDG_CACHE_HOME=$home LC_ALL=C.UTF-8 \
  screen new-session -d -x 96 -y 21 nvim -n -i NONE -u ../init.lua -o price.go cart.go \
  -c "set termguicolors background=$background statusline=%t%=%{v:lua.require'ensue'.status()}" \
  -c 'windo setlocal tabstop=4 number signcolumn=no' -c '1resize 5' -c 'lua vim.diagnostic.enable(false)' \
  -c 'autocmd LspAttach * echo "attached"'
await attached
screen send-keys C-w k 3GwcwSum Escape
await 'ensue: 1 edit'
for line in 4 11; do
  screen send-keys C-w j "${line}Go" 'cart.lock()' Enter 'defer cart.unlock()' Escape
  sleep 2
done
await '1 edit, 1 guess'
screen send-keys 10Gzt 19G
await 'was renamed'
# Rich draws it, without the fonts that it would load from the web.
screen capture-pane -p -e -N | "$2" -c '
import io, re, sys
from rich.console import Console
from rich.terminal_theme import DEFAULT_TERMINAL_THEME, SVG_EXPORT_THEME
from rich.text import Text
console = Console(record=True, width=96, file=io.StringIO())
console.print(Text.from_ansi("".join(sys.stdin.readlines()[:-1]).rstrip("\n")))
theme = DEFAULT_TERMINAL_THEME if sys.argv[1] == "light" else SVG_EXPORT_THEME
svg = console.export_svg(title="Neovim", unique_id="n", theme=theme)
print(re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", svg, flags=re.S))' "$background"
