# Needs only Python 3.11 or newer. Everything else is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
# Without bytecode, every process that a test or a benchmark starts would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
# The tests that print, or start a browser, a server, a terminal or pip, or play many games.
SLOW := tests/model/test_closed_types.py tests/publish tests/fuzz tests/docs/test_manual.py tests/api/test_schemas.py \
  tests/apps/server tests/apps/lsp tests/apps/terminal/test_terminal.py tests/apps/cli/test_installed.py \
  tests/analysis/test_simulation.py tests/analysis/test_forecasts.py \
  tests/game/store/test_durability.py tests/rules/test_troopers.py tests/wording/test_no_edit_unseen.py tests/wording/test_shared_cases.py

.PHONY: demo quick test lint bench docs pictures venv

demo: .venv/.installed
	$(BIN)/rulecard build tft -o out

quick: .venv/.dev-installed
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pytest -q -n auto $(addprefix --ignore=,$(SLOW))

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

# Keeps a .venv that works. Otherwise makes a whole one, or none.
venv:
	@$(BIN)/python $(NEW_ENOUGH) && exit; \
	$(PYTHON) $(NEW_ENOUGH) || { \
	  echo "Rulecard needs Python 3.11 or newer, and $(PYTHON) is $$($(PYTHON) -V 2>&1 | grep ^Python || echo missing)." >&2; \
	  echo "Install a newer one, and name it if need be: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; \
	  exit 1; }; \
	$(PYTHON) -m venv --clear .venv || { rm -rf .venv; exit 1; }

.venv/.installed: pyproject.toml | venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev-installed: pyproject.toml | venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
