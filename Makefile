PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --use-pep517 --constraint constraints.txt --editable
# Tests start hundreds of processes, which must not each compile the source again. Many of them
# wait on an emulator or a browser, so there are more workers than cores.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses 5 --dist loadfile
# These would take `make test` past five minutes on two cores. CI runs them too.
LONG := $(addprefix tests/ballserver/,hall/test_every_game.py linked/test_over_nats.py \
		odds/test_against_the_hall.py reports/test_tie_out.py store/test_postgresql.py \
		web/test_day.py web/test_forms.py web/test_pages.py web/test_table_pages.py) \
	$(addprefix tests/host_tools/,audit/test_damage.py audit/test_honest.py demo \
		emulator/test_emulate.py flash/test_commands.py simulator witness/test_commands.py \
		test_benchmarks.py) \
	tests/faults/test_crashes.py tests/faults/test_damage.py \
	tests/firmware/terminal/test_every_game.py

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
