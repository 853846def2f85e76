# Needs only Python 3.11 or newer. Everything else is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
# Without bytecode, every process that a test or a benchmark starts would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint bench docs pictures

demo: .venv/.installed
	$(BIN)/rulecard build tft -o out

test: .venv/.dev-installed
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pytest -q -n auto

lint: .venv/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: .venv/.dev-installed
	set -e; for each in tests/benchmarks/bench_*.py; do PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python $$each; done

docs: .venv/.dev-installed
	$(BIN)/mkdocs build --strict --config-file site/mkdocs.yml

pictures: .venv/.dev-installed
	$(BIN)/python site/docs/pictures/remake.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
