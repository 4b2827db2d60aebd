PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL ?= $(BIN)/python -m pip install --quiet

.PHONY: setup setup-local demo demo-local test test-slow test-local lint measure docs

setup: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable ".[dev]"
	touch $@

demo: setup
	$(BIN)/provise demo

# With a process on every core, OpenBLAS's own threads only spin, and slow some tests tenfold.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist worksteal --quiet
test: setup
	$(PYTEST) -m "not slow"

test-slow: setup
	$(PYTEST) -m slow

# torch goes first, so that pip keeps the build that is asked for here or is already installed.
TORCH ?= torch torchvision
setup-local: setup
	$(BIN)/python -m pip install --quiet $(TORCH)
	$(INSTALL) --editable ".[local,ray]" "transformers[serving]"

demo-local: setup-local
	$(BIN)/python examples/demo_local.py $(if $(PHOTOS),"$(PHOTOS)")

test-local: setup-local
	$(BIN)/pytest tests/local --override-ini addopts=--import-mode=importlib --quiet -rs

measure: setup
	$(BIN)/pytest tests/measure --override-ini addopts=--import-mode=importlib --capture=no --quiet

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: setup
	$(BIN)/python -m tests.docs.generated
	$(BIN)/zensical build --strict
