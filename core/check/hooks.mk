# The pre-commit framework, for the test of its example in docs/check.md.
PRE_COMMIT := python=3.12 pre-commit=4.7.0
pre_commit := $(call stamp,pre-commit,$(PRE_COMMIT))

tools: $(if $(shell command -v micromamba),$(pre_commit))

$(pre_commit):
	rm -rf .tools/pre-commit && mkdir -p .tools/bin
	micromamba create --yes --quiet --prefix "$(TOOLS)/pre-commit" --channel conda-forge $(PRE_COMMIT)
	ln -sf ../pre-commit/bin/pre-commit .tools/bin/pre-commit
	touch $@
