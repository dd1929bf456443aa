# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench accuracy balance train

demo: .venv/product
	$(BIN)/steamrollers print --difficulty medium --seed 1 -o pad.pdf
	$(BIN)/steamrollers score examples/photos --report report.html
	@echo "Open pad.pdf and report.html."

test: .venv/tools
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typed && mkdir -p build/typed/steamrollers
	ln -s $(addprefix ../../../,$(wildcard steamrollers/*) templates scorer sheets scanner) build/typed/steamrollers
	ln -s $(addprefix ../../,simulator benchmarks training) build/typed
	cd build/typed && ../../$(BIN)/mypy --config-file ../../pyproject.toml

bench: .venv/product
	$(BIN)/python -m compileall -q steamrollers templates scorer sheets scanner  # as an install does
	$(BIN)/python -m benchmarks.speed

accuracy: .venv/product
	$(BIN)/python -m benchmarks.accuracy

balance: .venv/product
	$(BIN)/python -m benchmarks.balance

train: .venv/product
	$(BIN)/pip install -q -e ".[train]"
	$(BIN)/python -m training.samples build/training 200 40
	$(BIN)/python -m training.train hex build/training --steps 33000
	$(BIN)/python -m training.train box build/training --steps 30000
	for name in hex box; do cp build/training/$$name.onnx scanner/models/$$name/weights.onnx; done

.venv/product: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/tools: .venv/product
	$(BIN)/pip install -q -e ".[dev]"
	touch $@
