PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test test-postgresql lint

setup: .venv/.ready

.venv/.ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/hardway setup
	touch $@

demo: setup
	@exec $(BIN)/hardway demo

test: setup
	$(BIN)/pytest --numprocesses 3 --dist loadfile

test-postgresql: setup
	$(BIN)/pytest --numprocesses 3 --dist loadfile --store postgresql \
		$(addprefix tests/ballserver/,desk hall link reports server store test_backup.py)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
