# Each target installs what it needs into .venv, at the versions in constraints.txt.

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test test-servers lint bench screenshots translations

run: .venv/.run
	$(BIN)/cutline $(ARGS)

# One worker more than two cores, because the browser tests spend part of their time waiting.
test: .venv/.dev
	$(BIN)/pytest --numprocesses 3 --dist worksteal -m 'not servers' $(ARGS)

# In one process, because each would start its own PostgreSQL, MariaDB and Spark.
test-servers: .venv/.dev
	$(BIN)/pytest -m servers $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

screenshots: .venv/.dev
	$(BIN)/python -m docs.make_screenshots

translations: .venv/.dev
	$(BIN)/python -m tests.catalogs $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[$*]'
	touch $@
