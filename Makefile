PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
PYTEST := $(BIN)/python -m pytest --numprocesses auto --dist loadgroup

.PHONY: install demo test test-all lint reference spark bench

install: .venv/.has-recon

demo: install
	$(BIN)/recon demo demo

test: .venv/.has-test
	$(BIN)/python -m compileall -q recon
	$(PYTEST) -m "not slow"

test-all: test
	$(PYTEST) -m slow

lint: .venv/.has-test .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: install
	$(BIN)/python scripts/reference.py

spark: .venv/.has-spark

bench: .venv/.has-test spark benchmarks/.work/rivals
	BENCH_RIVAL_PYTHON=$(CURDIR)/benchmarks/.work/rivals/bin/python $(BIN)/python benchmarks/run.py $(SCENARIOS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.has-recon: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[$*]'
	touch $@

# datacompy limits the versions of pandas and Polars, so it gets an environment of its own.
benchmarks/.work/rivals:
	$(PYTHON) -m venv $@
	$@/bin/python -m pip install --quiet datacompy==1.1.0
