# The VS Code extension: its package, its lint, and its tests in code-server. docs/vscode.md describes the targets.

VSCE        := @vscode/vsce@3.9.2
CODE_SERVER := code-server=4.114.0

extension      := core/setup/vscode
extension_npm  := $(extension)/node_modules/go.mod
extension_tool := "$(CURDIR)/$(extension)/node_modules/.bin"
code_server    := $(call stamp,code-server,$(CODE_SERVER))
in_code_server := ENSUE="$(CURDIR)/bin/ensue" VSIX="$(CURDIR)/dist/ensue.vsix" CODE_SERVER="$(TOOLS)/code-server/bin/code-server"

.PHONY: vscode lint-vscode test-vscode try-vscode

lint: lint-vscode

# ensue finds its plugins and ONNX Runtime beside itself, so all of bin goes in.
vscode: build $(extension_npm)
	rm -rf .tools/vscode && mkdir -p .tools/vscode dist
	cp -R bin LICENSE $(extension)/package.json $(extension)/README.md .tools/vscode
	$(extension_tool)/esbuild $(extension)/src/extension.ts --bundle --platform=node --target=node20 \
		--external:vscode --log-level=warning --outfile=.tools/vscode/extension.js
	cd .tools/vscode && npx --yes $(VSCE) package --no-dependencies --allow-missing-repository \
		--target "$$(node -p 'process.platform + "-" + process.arch')" --out "$(CURDIR)/dist/ensue.vsix"

lint-vscode: $(extension_npm)
	cd $(extension) && $(extension_tool)/tsc && $(extension_tool)/eslint --max-warnings 0

test-vscode: vscode $(code_server)
	$(in_code_server) SCREENSHOTS="$(TOOLS)/screenshots" \
		node --test-reporter=spec --test-name-pattern="$(or $(ONLY),.)" $(extension)/test/extension.test.mjs

try-vscode: vscode $(code_server)
	$(in_code_server) node $(extension)/test/try.mjs

# Some packages hold Go files. With a go.mod of its own, the folder is no part of `./...`.
$(extension_npm): $(extension)/package-lock.json
	cd $(extension) && npm ci --no-audit --no-fund --ignore-scripts
	echo 'module node_modules' > $@

$(code_server):
	rm -rf .tools/code-server && mkdir -p .tools
	micromamba create --yes --quiet --prefix "$(TOOLS)/code-server" --channel conda-forge $(CODE_SERVER)
	touch $@
