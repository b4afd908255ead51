PREFIX ?= $(HOME)/.local

GOPLS    := v0.23.0
GOLANGCI := v2.15.0
BUF      := v1.75.0
NPM      := pyright@1.1.414 typescript-language-server@5.3.0 typescript@6.0.3 rxjs@7.8.2
CONDA    := jdtls=1.57.0 openjdk=21 nvim=0.12.2
EDITORS  := helix=25.07.1 emacs=30.2 tmux=3.6a clang-tools=22.1.0
OLLAMA   := ollama=0.15.1=cpu*
RIPGREP  := ripgrep=15.1.0
PYTORCH  := pytorch-cpu=2.10.0
PYTHON   := python=3.12 $(PYTORCH) numpy=2.5.4 onnx=1.21.0 tqdm=4.70.1 ruff=0.16.9 mypy=1.20.0 pytest=9.1.1
ORT      := 1.27.0
ORT_SUM  := c3779c01c59832f8c03e2c392ac3af10bf08579f1822e8b1c63cc451edb302a2

# Tools go into an ignored folder. A stamp's name holds the versions, so a new pin installs anew.
TOOLS := $(CURDIR)/.tools
stamp  = .tools/$(1)-$(shell echo '$(2)' | cksum | cut -d' ' -f1)
PY    := PYTHONDONTWRITEBYTECODE=1 "$(TOOLS)/python/bin/python"
export PATH := $(TOOLS)/bin:$(TOOLS)/npm/node_modules/.bin:$(PATH)

gopls    := $(call stamp,gopls,$(GOPLS))
golangci := $(call stamp,golangci,$(GOLANGCI))
npm      := $(call stamp,npm,$(NPM))
conda    := $(call stamp,conda,$(CONDA))
editors  := $(call stamp,editors,$(EDITORS))
python   := $(call stamp,python,$(PYTHON))

# With GOOS or GOARCH set, ensue is built for another system, whose ONNX Runtime gets a folder of its own.
system   := $(or $(GOOS),$(shell go env GOOS))
arch     := $(or $(GOARCH),$(shell go env GOARCH))
target   := $(system)-$(arch)
foreign  := $(filter-out $(shell go env GOHOSTOS)-$(shell go env GOHOSTARCH),$(target))
ort_home := ort$(if $(foreign),-$(target))
ort      := $(call stamp,$(ort_home),$(ORT_SUM))

.PHONY: accuracy build install dist picture try-endpoint demo test test-install test-training differential bench soak fuzz lint tools proto

# Without npm there is no ONNX Runtime, and ensue works by rules.
build: $(if $(shell command -v npm),$(ort))
	go build -trimpath -ldflags='-s -w' -o bin/ ./cmd/...
	@install .tools/$(ort_home)/*onnxruntime.* bin/ || echo "The models will be off: they need ONNX Runtime, which comes through npm."

# ensue looks for its plugins beside the file that the link points to.
install: build
	install -d "$(PREFIX)/bin" "$(PREFIX)/libexec/ensue"
	install bin/* "$(PREFIX)/libexec/ensue"
	ln -sf ../libexec/ensue/ensue "$(PREFIX)/bin/ensue"

# For Windows, with MinGW-w64: make dist GOOS=windows GOARCH=amd64 CC=x86_64-w64-mingw32-gcc
name = ensue-$(shell sed -n 's/^const Version = "\(.*\)"/\1/p' plugins/sdk/version.go)-$(target)
dist: $(if $(shell command -v npm),$(ort))
	rm -rf dist/$(name) && mkdir -p dist/$(name)
	CGO_ENABLED=1 go build -trimpath -ldflags='-s -w' -o dist/$(name)/ ./cmd/...
	@install .tools/$(ort_home)/*onnxruntime.* dist/$(name) || echo "The models will be off: they need ONNX Runtime, which comes through npm."
	cp -R README.md LICENSE docs dist/$(name)
	tar -czf dist/$(name).tar.gz -C dist $(name)
	rm -rf dist/$(name)

picture: build tools
	micromamba create --yes --quiet --prefix "$(TOOLS)/picture" --channel conda-forge python=3.12 rich=14
	sh docs/picture.sh bin/ensue "$(TOOLS)/picture/bin/python" > .tools/neovim.svg && mv .tools/neovim.svg docs
	sh docs/picture.sh bin/ensue "$(TOOLS)/picture/bin/python" light guess > .tools/neovim-light.svg && mv .tools/neovim-light.svg docs

# With CLONES=DIR it also scores the model's labels, on every EVERY'th commit.
try-endpoint: build
	micromamba create --yes --quiet --prefix "$(TOOLS)/ollama/env" --channel conda-forge '$(OLLAMA)'
	sh core/endpoint/try.sh "$(CURDIR)/bin/ensue" "$(TOOLS)/ollama" "$(CLONES)"

demo: build $(gopls)
	go run ./core/scenario/demo bin/ensue testdata/demo/*.txtar

test: lint tools test-training
	go test -race -timeout 70m ./...

# Renames random symbols by hand with Apply all, and compares with the server's own rename. `make test` does a few.
# ONLY=python takes one language, and with TREE=DIR another tree of it.
SYMBOLS ?= 100
SEED    ?= 1
differential: build $(gopls) $(npm)
	go test -v -timeout 2h -run 'ApplyAllMatchesTheServersRename/^$(ONLY)' ./cmd/ensue \
		-args -ensue "$(CURDIR)/bin/ensue" -symbols $(SYMBOLS) -seed $(SEED) -tree "$(abspath $(TREE))"

test-install:
	go test -tags install -run EachWayToInstall -timeout 30m ./cmd/ensue

bench: tools $(python)
	micromamba create --yes --quiet --prefix "$(TOOLS)/ripgrep" --channel conda-forge $(RIPGREP) && ln -sf ../ripgrep/bin/rg .tools/bin/rg
	go test -run '^$$' -bench . -benchtime 1x -timeout 30m ./core/bench
	go test -run '^$$' -bench . -benchtime 3x ./core/label

soak: tools
	go test -tags soak -run Soak -v -timeout 30m ./core/bench

# Each parser for FUZZTIME. A finding is written to its package's testdata, where it stays as a test.
# Go would otherwise spend up to a minute on shrinking each input that reaches new code.
FUZZTIME ?= 1m
fuzz:
	for p in core/jsonrpc core/lsp core/git core/config core/history plugins/transport \
		languages/rust languages/csharp languages/php languages/typescript; do go test -run '^$$' -fuzz . -fuzztime $(FUZZTIME) \
		-fuzzminimizetime 100x ./$$p || exit 1; done

# Only new and changed code is held to 120 columns and a cognitive complexity of 25.
lint: $(golangci)
	golangci-lint run ./...
	go run ./core/testbed/lintnew

# In CI nothing skips.
ifeq ($(shell command -v micromamba)$(CI),)
test-training:
	@echo "Skipping the checks of models/train: they get Python and PyTorch through micromamba, which is missing."
else
test-training: $(python)
	cd models && $(PY) -m ruff check . && $(PY) -m ruff format --check . && $(PY) -m mypy train && $(PY) -m pytest -q train
endif

tools: $(gopls) $(npm) $(ort) $(if $(shell command -v micromamba),$(conda) $(editors))

# Prints the figures of docs/accuracy.md. JUDGE is the folder of the scripts that type commits, and may be left out.
accuracy: build
	@test -d "$(CLONES)" || { echo "Usage: make accuracy CLONES=FOLDER [JUDGE=FOLDER]"; exit 2; }
	bin/ensue replay --commits testdata/commits/dev.tsv --clones "$(CLONES)" --mode live --every 2
	bin/ensue replay --commits testdata/commits/paper.tsv --clones "$(CLONES)" --mode paper
	go run ./models/tools/labelscore --clones "$(CLONES)" --half held testdata/commits/labels.tsv -- bin/ensue label
	$(if $(JUDGE),python3 "$(JUDGE)/typist.py" testdata/commits/dev.tsv --clones "$(CLONES)" --ensue "$(CURDIR)/bin/ensue" --every 2 --no-server)
	$(MAKE) differential

include models/train.mk
include models/ghost.mk
include core/setup/vscode/vscode.mk
include core/endpoint/llama.mk
include languages/rust/analyzer.mk
include core/check/hooks.mk

proto:
	GOBIN="$(TOOLS)/bin" go install github.com/bufbuild/buf/cmd/buf@$(BUF)
	GOBIN="$(TOOLS)/bin" go install google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12
	GOBIN="$(TOOLS)/bin" go install google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2
	cd plugins/wire && buf generate

$(gopls):
	GOBIN="$(TOOLS)/bin" go install golang.org/x/tools/gopls@$(GOPLS)
	touch $@

$(golangci):
	GOBIN="$(TOOLS)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI)
	touch $@

$(npm):
	mkdir -p .tools/npm
	npm install --prefix .tools/npm --no-audit --no-fund $(NPM)
	touch $@

# Only these two programs reach PATH: the environment also holds a Python and more.
# A test ends before the optimising compiler of Java would pay off.
$(conda):
	rm -rf .tools/conda && mkdir -p .tools/bin
	micromamba create --yes --quiet --prefix "$(TOOLS)/conda" --channel conda-forge $(CONDA)
	ln -sf ../conda/bin/nvim .tools/bin/nvim
	printf '#!/bin/sh\nexport CONDA_PREFIX="%s"\nPATH="$$CONDA_PREFIX/bin:$$PATH" exec "$$CONDA_PREFIX/bin/jdtls" --jvm-arg=-XX:TieredStopAtLevel=1 --jvm-arg=-XX:+UseSerialGC "$$@"\n' "$(TOOLS)/conda" > .tools/bin/jdtls
	chmod +x .tools/bin/jdtls
	touch $@

$(editors):
	rm -rf .tools/editors && mkdir -p .tools/bin
	micromamba create --yes --quiet --prefix "$(TOOLS)/editors" --channel conda-forge $(EDITORS)
	for program in hx emacs tmux clangd; do ln -sf ../editors/bin/$$program .tools/bin/$$program; done
	touch $@

$(python):
	rm -rf .tools/python && mkdir -p .tools
	micromamba create --yes --quiet --prefix "$(TOOLS)/python" --channel conda-forge $(PYTHON)
	touch $@

# Microsoft's package for Node holds the plain library, for Linux, Windows and Macs with Apple's chips.
ort_linux   := libonnxruntime.so.1 libonnxruntime.so
ort_darwin  := libonnxruntime.1.dylib libonnxruntime.dylib
ort_windows := onnxruntime.dll onnxruntime.dll
ort_library  = package/bin/napi-v6/$(subst windows,win32,$(system))/$(subst amd64,x64,$(arch))/$(firstword $(ort_$(system)))
$(ort):
	rm -rf .tools/$(ort_home) && mkdir -p .tools/$(ort_home)
	cd .tools/$(ort_home) && npm pack --silent onnxruntime-node@$(ORT)
	cd .tools/$(ort_home) && echo "$(ORT_SUM)  onnxruntime-node-$(ORT).tgz" | $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) -c -
	-cd .tools/$(ort_home) && tar -xzf *.tgz $(ort_library) && mv $(ort_library) $(lastword $(ort_$(system)))
	rm -rf .tools/$(ort_home)/package .tools/$(ort_home)/*.tgz
	touch $@
