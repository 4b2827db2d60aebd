PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test lint measure

setup: .venv/.installed

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

demo: setup
	$(BIN)/provise demo

test: setup
	$(BIN)/pytest --numprocesses auto --quiet

measure: setup
	$(BIN)/pytest tests/measure --override-ini addopts=--import-mode=importlib --capture=no --quiet

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
