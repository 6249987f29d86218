PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

# The install compiles nothing, so without this every process that a test starts would compile again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint install weights

run: $(INSTALLED)  ## The whole pipeline on the generated demo suite, offline.
	$(BIN)/gadmore benchmark --suite demo --seeds 1

test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

weights: $(INSTALLED)  ## Retrain the detector that ships in the package.
	$(BIN)/python -m flows.rebuild_weights

install: $(INSTALLED)

# Byte-compiling every module takes longer than the install, and few of them are ever imported.
$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	@echo "Installing into .venv; this takes about a minute."
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable ".[dev]"
	@touch $@
