PREFIX ?= $(HOME)/.local

GOPLS    := v0.23.0
GOLANGCI := v2.15.0
BUF      := v1.75.0
NPM      := pyright@1.1.414 typescript-language-server@5.3.0 typescript@6.0.3
CONDA    := jdtls=1.57.0 openjdk=21 nvim=0.12.2

# Tools go into an ignored folder. A stamp's name holds the versions, so a new pin installs anew.
TOOLS := $(CURDIR)/.tools
stamp  = .tools/$(1)-$(shell echo '$(2)' | cksum | cut -d' ' -f1)
export PATH := $(TOOLS)/bin:$(TOOLS)/npm/node_modules/.bin:$(PATH)

gopls    := $(call stamp,gopls,$(GOPLS))
golangci := $(call stamp,golangci,$(GOLANGCI))
npm      := $(call stamp,npm,$(NPM))
conda    := $(call stamp,conda,$(CONDA))

.PHONY: build install demo test lint tools proto

build:
	go build -trimpath -o bin/ ./cmd/...

# ensue looks for its plugins beside the file that the link points to.
install: build
	install -d "$(PREFIX)/bin" "$(PREFIX)/libexec/ensue"
	install bin/ensue bin/ensue-* "$(PREFIX)/libexec/ensue"
	ln -sf ../libexec/ensue/ensue "$(PREFIX)/bin/ensue"

demo: build $(gopls)
	go run ./core/scenario/demo bin/ensue testdata/demo/*.txtar

test: lint tools
	go test -race -timeout 14m ./...

lint: $(golangci)
	golangci-lint run ./...

tools: $(gopls) $(npm) $(if $(shell command -v micromamba),$(conda))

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
$(conda):
	rm -rf .tools/conda && mkdir -p .tools/bin
	micromamba create --yes --quiet --prefix "$(TOOLS)/conda" --channel conda-forge $(CONDA)
	ln -sf ../conda/bin/nvim .tools/bin/nvim
	printf '#!/bin/sh\nexport CONDA_PREFIX="%s"\nPATH="$$CONDA_PREFIX/bin:$$PATH" exec "$$CONDA_PREFIX/bin/jdtls" "$$@"\n' "$(TOOLS)/conda" > .tools/bin/jdtls
	chmod +x .tools/bin/jdtls
	touch $@
