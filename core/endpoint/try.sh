#!/bin/sh
# Tries ensue against a real server with a real small model: try.sh ENSUE FOLDER [CLONES]
# FOLDER has Ollama under env, and gets the model. With CLONES, the model's labels are scored too.
set -eu
ensue=$1 work=$2 clones=${3:-}
export OLLAMA_HOST=127.0.0.1:${PORT:-21434} OLLAMA_MODELS="$work/store" OLLAMA_CONTEXT_LENGTH=8192
ollama() { HOME="$work" "$work/env/bin/ollama" "$@"; }

mkdir -p "$work/model"
for file in config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors; do
  if [ ! -f "$work/model/$file" ]; then
    curl -fsSL -o "$work/part" "https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/$file"
    mv "$work/part" "$work/model/$file"
  fi
done
HOME="$work" "$work/env/bin/ollama" serve >"$work/log" 2>&1 &
project=$(mktemp -d)
trap 'kill $!; rm -rf "$project"' EXIT
until grep -q 'Listening on' "$work/log"; do kill -0 $! && sleep 1; done
printf 'FROM ./model\nPARAMETER num_thread 1\n' >"$work/Modelfile"
ollama create small --file "$work/Modelfile" 2>>"$work/log"

printf 'def due(items):\n    return total(items)\n' >"$project/cart.py"
for prompt in sweep chat; do
  printf '[endpoint]\nurl = "http://%s/v1"\nmodel = "small"\nprompt = "%s"\ntimeout = "10m"\n' "$OLLAMA_HOST" "$prompt" >"$work/config.toml"
  echo "== rewrite, with the prompt $prompt"
  (cd "$project" && "$ensue" --config "$work/config.toml" --without generator rewrite cart.py:2 --instruction 'call sum instead of total')
done
"$ensue" --config "$work/config.toml" doctor | grep endpoint

[ -n "$clones" ] || exit 0
for way in 'model --mode hunk' 'model --mode file' 'model --mode patch' 'hybrid'; do
  echo "== label --engine $way"
  # shellcheck disable=SC2086
  go run ./models/tools/labelscore --clones "$clones" --every "${EVERY:-30}" testdata/commits/labels.tsv -- "$ensue" --config "$work/config.toml" label --engine $way | sed -n 1,4p
done
