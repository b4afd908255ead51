#!/bin/sh
# Runs the typist without an endpoint and with one: typist.sh ENSUE JUDGE COMMITS CLONES OUT SERVER...
# SERVER is the command that starts llama.cpp on PORT. OUT gets its log, the settings, and each text that was shown.
set -eu
ensue=$1 judge=$2 commits=$3 clones=$4 out=$5
shift 5
mkdir -p "$out"

"$@" >"$out/server.log" 2>&1 &
server=$!
trap 'kill $server' EXIT
trap 'exit 130' INT TERM
until grep -qs 'server is listening' "$out/server.log"; do
  kill -0 $server 2>/dev/null || { trap - EXIT; tail -n 5 "$out/server.log"; exit 1; }
  sleep 1
done

# The long wait makes the figures the same on a slow machine as on a fast one. A base model cannot write edits.
: >"$out/without.toml"
cat >"$out/with.toml" <<END
[endpoint]
url = "http://127.0.0.1:$PORT/v1"
prompt = "off"
context = $CONTEXT
ghost_wait = "30s"
END

for way in without with; do
  echo "== $way the endpoint"
  PYTHONDONTWRITEBYTECODE=1 python3 "$judge/typist.py" "$commits" --clones "$clones" --every "$EVERY" --no-server \
    --ensue "'$ensue' --config '$out/$way.toml'" --steps "$out/$way.jsonl"
done
