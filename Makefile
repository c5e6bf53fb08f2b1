PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --use-pep517 --constraint constraints.txt --editable
# Tests start hundreds of processes, which must not each compile the source again. Many of them
# wait on an emulator or a browser, so there are more workers than cores.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses 5 --dist loadfile
# These would take `make test` past five minutes on two cores. CI runs them too.
LONG := tests/ballserver/web/test_day.py tests/ballserver/web/test_pages.py \
	tests/ballserver/web/test_forms.py tests/ballserver/web/test_table_pages.py \
	tests/faults/test_crashes.py tests/faults/test_damage.py \
	tests/host_tools/audit/test_damage.py tests/host_tools/demo/test_headless.py \
	tests/host_tools/demo/test_page_tables.py \
	tests/host_tools/emulator/test_emulate.py tests/host_tools/flash/test_commands.py \
	tests/host_tools/witness/test_commands.py \
	tests/host_tools/simulator tests/host_tools/test_benchmarks.py

.PHONY: setup demo test test-long test-postgresql lint

setup: .venv/.tools

# The demo needs only the product, so a newcomer doesn't wait for the test tools.
.venv/.product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	$(BIN)/hardway setup
	touch $@

.venv/.tools: .venv/.product
	$(INSTALL) '.[dev]'
	touch $@

demo: .venv/.product
	@exec $(BIN)/hardway demo

test: setup
	$(PYTEST) $(addprefix --ignore=,$(LONG))

test-long: setup
	$(PYTEST) $(LONG)

test-postgresql: setup
	$(PYTEST) --store postgresql \
		$(addprefix tests/ballserver/,desk hall link reports server store tables test_backup.py)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
