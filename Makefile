PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup setup-local demo demo-local test test-local lint measure

setup: .venv/.installed

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

demo: setup
	$(BIN)/provise demo

test: setup
	$(BIN)/pytest --numprocesses auto --quiet

# torch goes first, so that pip keeps the build that is asked for here or is already installed.
TORCH ?= torch==2.13.0
setup-local: setup
	$(BIN)/python -m pip install --quiet "$(TORCH)"
	$(BIN)/python -m pip install --quiet --editable ".[local,ray]" "transformers[serving]"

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
