# make models REPOS=repos.tsv CLONES=DIR goes from clones to ONNX files in $(WORK)/out.
# Each step skips what is done, so the same command takes up an interrupted run.
WORK ?= $(TOOLS)/models

mine  = GOGC=400 ENSUE_ONNXRUNTIME="$$(echo bin/libonnxruntime.*)" go run ./models/mine --repos "$(REPOS)" --clones "$(CLONES)" --plugin-dir bin --models "$(WORK)/out"
train = PYTHONPATH=models $(PY) -m train --out "$(WORK)/out"

models: build tools $(python)
	@test -f "$(REPOS)" && test -d "$(CLONES)" || { echo "Usage: make models REPOS=TABLE CLONES=FOLDER; see docs/models.md"; exit 2; }
	$(mine) windows --commits 360 --out "$(WORK)/train"
	$(mine) windows --commits 60 --split dev --out "$(WORK)/dev"
	$(train) locator --train "$(WORK)/train" --dev "$(WORK)/dev"
	$(mine) runs --commits 60 --out "$(WORK)/train"
	$(mine) runs --commits 2 --servers --out "$(WORK)/train-served"
	$(mine) runs --commits 8 --servers --split dev --out "$(WORK)/dev-served"
	$(train) invoker --train "$(WORK)/train" "$(WORK)/train-served" --dev "$(WORK)/dev-served"
	$(train) ranker --train "$(WORK)/train" "$(WORK)/train-served" --dev "$(WORK)/dev-served"
