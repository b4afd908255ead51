# make ghost CLONES=DIR trains the two models of ghost text into $(GHOST_WORK)/out. See docs/ghost-text.md.
# AVOID names files that list commits to leave out, such as those that a measure uses.
GHOST_WORK  ?= $(TOOLS)/ghost
GHOST_REPOS ?= models/tools/ghost/repos.tsv
LIGHTGBM    := python=3.12 lightgbm=4.6.0=cpu* numpy=2.5.4 onnx=1.21.0 ruff=0.16.9 mypy=1.20.0 pytest=9.1.1

lightgbm     := $(call stamp,lightgbm,$(LIGHTGBM))
ghost_python := PYTHONDONTWRITEBYTECODE=1 "$(TOOLS)/lightgbm/bin/python"
ghost_tool    = GOGC=400 go run ./models/tools/ghost --repos "$(GHOST_REPOS)" --clones "$(CLONES)" $(foreach f,$(AVOID),--avoid "$(f)")
ghost_train   = $(ghost_python) models/tools/boost/ghost.py --out "$(GHOST_WORK)/out"

.PHONY: ghost ghost-clones score-ghost lint-ghost

ghost-clones:
	@test -d "$(CLONES)" || { echo "Usage: make ghost CLONES=FOLDER; see docs/ghost-text.md"; exit 2; }

# The filter learns from other commits than the token model, whose drafts are too good on its own.
ghost: ghost-clones $(lightgbm)
	rm -rf "$(GHOST_WORK)/out" && mkdir -p "$(GHOST_WORK)"
	$(ghost_tool) tokens --runs 9 --out "$(GHOST_WORK)/train.tokens"
	$(ghost_tool) tokens --runs 1 --split dev --out "$(GHOST_WORK)/dev.tokens"
	$(ghost_train) tokens --train "$(GHOST_WORK)/train.tokens" --dev "$(GHOST_WORK)/dev.tokens"
	$(ghost_tool) filter --weights "$(GHOST_WORK)/out" --runs 4 --skip 9 --out "$(GHOST_WORK)/train.filter"
	$(ghost_tool) filter --weights "$(GHOST_WORK)/out" --runs 1 --split dev --out "$(GHOST_WORK)/dev.filter"
	$(ghost_train) filter --train "$(GHOST_WORK)/train.filter" --dev "$(GHOST_WORK)/dev.filter"
	$(ghost_tool) score --weights "$(GHOST_WORK)/out" --runs 3 --skip 3 --split dev

# FLAGS can change the thresholds, or leave a source out: FLAGS="--without project".
score-ghost: ghost-clones
	$(ghost_tool) score --runs 3 --skip 3 --split dev $(FLAGS)

lint-ghost: $(lightgbm)
	cd models && $(ghost_python) -m ruff check tools/boost && $(ghost_python) -m ruff format --check tools/boost
	cd models && $(ghost_python) -m mypy tools/boost && $(ghost_python) -m pytest -q tools/boost

# The ranker and the generator's reranker are trained with LightGBM too.
models: $(lightgbm)

ifneq ($(shell command -v micromamba)$(CI),)
test-training: lint-ghost
endif

$(lightgbm):
	rm -rf .tools/lightgbm && mkdir -p .tools
	micromamba create --yes --quiet --prefix "$(TOOLS)/lightgbm" --channel conda-forge $(foreach p,$(LIGHTGBM),'$(p)')
	touch $@
