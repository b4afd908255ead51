#!/bin/sh
# Prints the README's picture: Neovim with the configuration of `ensue init`, after a rename by hand.
# picture.sh ENSUE PYTHON, where that Python has the package rich.
set -eu
home=$(mktemp -d)
screen() { tmux -u -f /dev/null -S "$home/socket" "$@"; }
await() {
  for _ in $(seq 120); do screen capture-pane -p | grep -q "$1" && return; sleep 0.5; done
  echo "the screen never showed: $1" >&2
  return 1
}
trap 'screen kill-server; rm -rf "$home"' EXIT
"$1" init nvim >"$home/init.lua"
cd "$home"
printf 'module shop\n\ngo 1.22\n' >go.mod
printf 'package shop\n\nfunc Total(prices ...int) int {\n\treturn len(prices)\n}\n' >price.go
printf 'package shop\n\nfunc Due(a, b int) int {\n\treturn Total(a, b)\n}\n' >cart.go
XDG_STATE_HOME=$home XDG_CONFIG_HOME=$home screen new-session -d -x 100 -y 13 nvim -n -i NONE -u init.lua -o price.go cart.go \
  -c 'set termguicolors' -c 'windo set tabstop=4 signcolumn=no' -c 'wincmd t' -c 'autocmd LspAttach * echo "attached"' \
  -c 'lua vim.diagnostic.config({ virtual_text = { severity = "INFO" }, underline = false })'
await attached
screen send-keys 3GwcwSum Escape
await 'Total → Sum'
# Rich draws it, without the fonts that it would load from the web.
screen capture-pane -p -e -N | "$2" -c '
import io, re, sys
from rich.console import Console
from rich.text import Text
console = Console(record=True, width=100, file=io.StringIO())
console.print(Text.from_ansi(sys.stdin.read().rstrip("\n")))
print(re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", console.export_svg(title="Neovim", unique_id="n"), flags=re.S))'
