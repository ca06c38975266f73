PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint

demo: .venv/.run
	$(BIN)/docdecoder translate examples/letter.txt --to fr --explain

test: .venv/.test
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(BIN)/python:
	@$(PYTHON) .ci/check_python.py
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/.test: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[test,lint]'
	touch $@ .venv/.run
