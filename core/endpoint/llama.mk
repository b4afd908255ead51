# A small base model on llama.cpp, for ghost text. See "A larger model" in docs/configuration.md.
LLAMA      := llama.cpp=8646=cpu* python=3.12 $(PYTORCH) transformers=5.17.0 sentencepiece=0.2.1 pip
# llama.cpp's converter needs a newer library than conda-forge has.
GGUF       := gguf==0.19.0
SMALL      := SmolLM2-135M
LLAMA_PORT ?= 8080
THREADS    ?= 1

llama        := $(call stamp,llama,$(LLAMA) $(GGUF))
llama_bin    := $(TOOLS)/llama/env/bin
small_model  := .tools/llama/$(SMALL).gguf
llama_server  = "$(llama_bin)/llama-server" --model $(small_model) --host 127.0.0.1 --port $(LLAMA_PORT) \
	--threads $(THREADS) --ctx-size 4096 --parallel 1

.PHONY: serve-llama typist-llama typist-folders

serve-llama: $(small_model)
	$(llama_server)

# Types every EVERY'th commit of COMMITS, first without the model and then with it. JUDGE is the folder of typist.py.
CONTEXT ?= 512
typist-llama: typist-folders build $(small_model)
	CONTEXT=$(CONTEXT) PORT=$(LLAMA_PORT) EVERY=$(or $(EVERY),20) sh core/endpoint/typist.sh \
		"$(CURDIR)/bin/ensue" "$(JUDGE)" "$(or $(COMMITS),$(CURDIR)/testdata/commits/dev.tsv)" "$(CLONES)" \
		"$(TOOLS)/llama/typist" $(llama_server)

typist-folders:
	@test -f "$(JUDGE)/typist.py" -a -d "$(CLONES)" || \
		{ echo "Usage: make typist-llama JUDGE=FOLDER CLONES=FOLDER [COMMITS=FILE] [EVERY=20]"; exit 2; }

$(small_model): | $(llama)
	mkdir -p .tools/llama/model
	cd .tools/llama/model && curl -fsSL --remote-name-all \
		"https://huggingface.co/HuggingFaceTB/$(SMALL)/resolve/main/{config.json,tokenizer.json,tokenizer_config.json,model.safetensors}"
	"$(llama_bin)/python" "$(llama_bin)/convert_hf_to_gguf.py" .tools/llama/model --outtype q8_0 --outfile $@.part
	mv $@.part $@

$(llama):
	mkdir -p .tools/llama
	micromamba create --yes --quiet --prefix "$(TOOLS)/llama/env" --channel conda-forge $(foreach p,$(LLAMA),'$(p)')
	"$(llama_bin)/python" -m pip install --quiet --no-deps '$(GGUF)'
	touch $@
