# make models REPOS=repos.tsv CLONES=DIR goes from clones to ONNX files in $(WORK)/out.
# Each step skips what is done, so the same command takes up an interrupted run.
WORK ?= $(TOOLS)/models
# PERCENT=3 takes that share of the commits, which tries the recipe in minutes and gives useless weights.
PERCENT ?= 100
commits  = --commits $$(( ($(1) * $(PERCENT) + 99) / 100 ))

runtime = ENSUE_ONNXRUNTIME="$$(echo bin/libonnxruntime.*)"
mine    = GOGC=400 $(runtime) go run ./models/tools/mine --repos "$(REPOS)" --clones "$(CLONES)" --plugin-dir bin --models "$(WORK)/out"
train   = PYTHONPATH=models $(PY) -m train --out "$(WORK)/out"
# A first ranker chooses what the simulated user is shown and what the generator reads, while the second's states are mined.
ranker  = $(ghost_python) models/tools/boost/ranker.py --out "$(WORK)/out"
few     = --train "$(WORK)/few" --dev "$(WORK)/dev"
tenth   = --train "$(WORK)/train" --dev "$(WORK)/dev" --share 0.1 --epochs 1

.PHONY: models corpus score-generator score-refinement score-paper rival-locators

corpus:
	@test -f "$(REPOS)" && test -d "$(CLONES)" || { echo "Usage: make models REPOS=TABLE CLONES=FOLDER; see docs/models.md"; exit 2; }

models: corpus build tools $(python)
	$(mine) finishes $(call commits,60) --out "$(WORK)/train"
	$(mine) finishes $(call commits,10) --split dev --out "$(WORK)/dev"
	$(train) finish --train "$(WORK)/train" --dev "$(WORK)/dev"
	$(mine) windows $(call commits,360) --out "$(WORK)/train"
	$(mine) windows $(call commits,60) --split dev --out "$(WORK)/dev"
	$(train) locator --train "$(WORK)/train" --dev "$(WORK)/dev"
	$(mine) functions $(call commits,8000) --out "$(WORK)/functions"
	$(mine) hunks $(call commits,700) --out "$(WORK)/train"
	$(mine) hunks $(call commits,60) --split dev --out "$(WORK)/dev"
	$(train) generator --train "$(WORK)/functions" --dev "$(WORK)/dev" --epochs 1 --steps 10 --out "$(WORK)/pre-trained"
	$(train) generator --train "$(WORK)/train" --dev "$(WORK)/dev" --start "$(WORK)/pre-trained/generator.pt"
	$(mine) beams --without invoker,ranker $(call commits,50) --out "$(WORK)/train"
	$(mine) beams --without invoker,ranker $(call commits,20) --skip 8 --split dev --out "$(WORK)/dev"
	$(ghost_python) models/tools/boost/reranker.py --train "$(WORK)/train" --dev "$(WORK)/dev" --out "$(WORK)/out"
	$(mine) runs $(call commits,3) --out "$(WORK)/first"
	$(ranker) --train "$(WORK)/first" --trees 160
	$(mine) runs --without invoker $(call commits,8) --servers --split dev --out "$(WORK)/dev-served"
	$(train) invoker --train "$(WORK)/first" --dev "$(WORK)/dev-served" --out "$(WORK)/first"
	cp "$(WORK)/first/invoker.onnx" "$(WORK)/out"
	$(mine) runs --without= $(call commits,20) --out "$(WORK)/train"
	$(train) invoker --train "$(WORK)/train" --dev "$(WORK)/dev-served"
	$(ranker) --train "$(WORK)/train"

# After make models: the built-in generator beside the templates, and beside three that had less training.
score-generator: corpus build $(python)
	$(train) generator $(tenth) --out "$(WORK)/tenth"
	$(train) generator $(tenth) --out "$(WORK)/tenth-pre-trained" --start "$(WORK)/pre-trained/generator.pt"
	$(mine) trials --commits 8 --split dev --out "$(WORK)/trials" $(foreach r,pre-trained tenth tenth-pre-trained,--rival "$(WORK)/$(r)")
	go run ./models/tools/score "$(WORK)/trials"

# After make models: CodeEditor's experiment. REFINEMENT is the folder Code-Code/code-refinement/data/small of CodeXGLUE.
# The generator is tuned on the first PAIRS of its SPLIT. By default that is a tenth of the training set.
SPLIT ?= train
PAIRS ?= 4668
pairs  = $(WORK)/pairs-$(SPLIT)-$(PAIRS)
test_pairs = "$(REFINEMENT)/test.buggy-fixed.buggy" "$(REFINEMENT)/test.buggy-fixed.fixed"
refine = $(train) generator --train "$(pairs)" --dev "$(pairs)" --epochs 8 --steps 10

score-refinement: build $(python)
	@test -d "$(REFINEMENT)" || { echo "Usage: make score-refinement REFINEMENT=FOLDER; see docs/accuracy.md"; exit 2; }
	mkdir -p "$(pairs)"
	for side in buggy fixed; do head -n $(PAIRS) "$(REFINEMENT)/$(SPLIT).buggy-fixed.$$side" > "$(pairs)/$$side" || exit; done
	go run ./models/tools/mine pairs "$(pairs)/buggy" "$(pairs)/fixed" "$(pairs)"
	$(refine) --out "$(pairs)/alone"
	$(refine) --out "$(pairs)/after-pre-training" --start "$(WORK)/pre-trained/generator.pt"
	for models in "$(WORK)/pre-trained" "$(pairs)/alone" "$(pairs)/after-pre-training"; do \
		echo "$$models"; \
		$(runtime) go run ./models/tools/score --models "$$models" --every 2 $(test_pairs) || exit; \
	done

# The built-in locator and invoker by the protocols of the TRACE paper. MODELS names a folder with others.
score-paper: corpus build
	rm -rf "$(WORK)/paper"
	$(mine) slides --models "$(MODELS)" --commits 8 --split dev --out "$(WORK)/paper"
	$(mine) targets --commits 15 --split dev --out "$(WORK)/paper"
	$(runtime) go run ./models/tools/paper --models "$(MODELS)" "$(WORK)/paper"

# After make models: two locators from the same few windows, with six labels and with three.
rival-locators: corpus build $(python)
	$(mine) windows --commits 60 --out "$(WORK)/few"
	$(train) locator $(few) --out "$(WORK)/six"
	$(train) locator $(few) --out "$(WORK)/three" --three-labels
