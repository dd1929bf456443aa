# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
# Without --prefer-binary, pip compiles the newest OpenCV where there is no wheel of it, as on macOS 14.
INSTALL := pip install -q --prefer-binary

.PHONY: demo test test-pages test-site lowest lint bench accuracy balance pads site train fine-tune train-pads

demo: .venv/product
	$(BIN)/steamrollers print --difficulty medium --seed 1 -o pad.pdf
	$(BIN)/steamrollers score examples/photos --report report.html
	@echo "Open pad.pdf and report.html."

test: .venv/tools
	$(BIN)/pytest -q -n auto --dist worksteal --ignore-glob "tests/*/browser"

test-pages: .venv/tools
	$(BIN)/pytest -q -n auto --dist worksteal tests/web/browser

test-site: .venv/tools site
	$(BIN)/pytest -q -n 2 --dist worksteal --timeout 400 tests/phone/browser

lowest:
	$(PYTHON) -m venv --clear build/lowest
	$(PYTHON) .ci/lowest.py > build/lowest/constraints.txt
	build/lowest/bin/$(INSTALL) -c build/lowest/constraints.txt ".[test]"
	build/lowest/bin/pytest -q -n auto --dist worksteal --ignore-glob "tests/*/browser" --ignore tests/bots

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typed && mkdir -p build/typed/steamrollers
	ln -s $(addprefix ../../../,$(wildcard steamrollers/*) templates scorer sheets scanner) build/typed/steamrollers
	ln -s $(addprefix ../../,simulator benchmarks training phone tools) build/typed
	cd build/typed && ../../$(BIN)/lint-imports --no-cache --no-logo ../../pyproject.toml
	cd build/typed && ../../$(BIN)/mypy --config-file ../../pyproject.toml

bench: site
	$(BIN)/python -m compileall -q steamrollers templates scorer sheets scanner  # as an install does
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.phone_app

accuracy: .venv/product
	$(BIN)/python -m benchmarks.accuracy
	$(BIN)/python -m benchmarks.same_paper
	$(BIN)/python -m benchmarks.learnt_pads

balance: .venv/product
	$(BIN)/python -m benchmarks.balance

pads: .venv/product
	$(BIN)/python -m pads.make

site: .venv/product
	$(BIN)/$(INSTALL) -e ".[site]"
	$(BIN)/python -m phone.build

train: TRAINING := training build/training
fine-tune: TRAINING := training build/training --fine-tune
train-pads: TRAINING := training.pad_networks
train fine-tune train-pads:
	$(PYTHON) -m venv build/training/env
	build/training/env/bin/$(INSTALL) -r training/requirements.txt -e .
	OPENBLAS_NUM_THREADS=1 OMP_WAIT_POLICY=passive build/training/env/bin/python -m $(TRAINING)

.venv/product: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/$(INSTALL) -e .
	touch $@

.venv/tools: .venv/product
	$(BIN)/$(INSTALL) -e ".[dev]"
	touch $@
