PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/.kit
	$(BIN)/rlcourse demo

test: .venv/.dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# For some rows only: make bench ROWS="class student --quick"
bench: .venv/.bench .venv/bettermdptools/.ready
	@$(BIN)/python -m benchmarks $(ROWS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.kit: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/.kit

.venv/.bench: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	touch $@ .venv/.kit

# It pins an older NumPy and Gymnasium, so it has an environment of its own.
.venv/bettermdptools/.ready: | $(BIN)/python
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet bettermdptools==0.9.0 psutil
	touch $@
