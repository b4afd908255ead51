#!/bin/sh
# Prints a picture of Neovim with the lines of `ensue init nvim`, after an edit by hand and one press of the key.
# picture.sh ENSUE PYTHON [dark|light] [rename|guess], where that Python has the package rich.
set -eu
background=${3:-dark}
scene=${4:-rename}
home=$(mktemp -d)
screen() { tmux -u -f /dev/null -S "$home/socket" "$@"; }
await() {
  for _ in $(seq 120); do screen capture-pane -p | grep -q "$1" && return; sleep 0.5; done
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
GOCACHE=$(go env GOCACHE) XDG_STATE_HOME=$home XDG_CONFIG_HOME=$home XDG_CACHE_HOME=$home LC_ALL=C.UTF-8 \
  screen new-session -d -x 96 -y 22 nvim -n -i NONE -u ../init.lua -o price.go cart.go \
  -c "set termguicolors background=$background statusline=%t%=%{v:lua.require'ensue'.status()}" \
  -c 'windo setlocal tabstop=4 number signcolumn=no' -c '1resize 5' -c 'lua vim.diagnostic.enable(false)' \
  -c 'autocmd LspAttach * echo "attached"'
await attached
if [ "$scene" = rename ]; then
  screen send-keys C-w k 3GwcwSum Escape
  await TotalSum
else
  screen send-keys 4Go 'cart.lock()' Enter 'defer cart.unlock()' Escape
fi
screen send-keys M-n
await applies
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
