PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
READY := .venv/.ready
PLATFORMS := nonet installs with Python 3.11 to 3.13, on Linux with glibc 2.28 or newer and on macOS 14 \
  or newer with Apple silicon. To choose a Python: make PYTHON=python3.12

.PHONY: run test lint format config pins install

run: $(READY)  ## Run the example study
	$(BIN)/python -m nonet run --cores $(CORES)

test: $(READY)  ## Run the tests; pass pytest's options as ARGS="..."
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadgroup $(ARGS)

lint: $(READY)  ## Check style, types and the workflow
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/python -m snakemake --lint

format: $(READY)
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile rules

config: $(READY)  ## Rewrite config/reference.yaml and the schema from src/nonet/config/
	$(BIN)/python -m nonet.config.reference config

pins: $(READY)  ## Rewrite constraints.txt from what is installed
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+.*//' > constraints.txt

install: $(READY)

# An unfinished .venv is made again if another Python made it, or if it has no pip.
$(READY): pyproject.toml constraints.txt
	@test -e $@ || $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	  { echo "$(PYTHON) will not do. $(PLATFORMS)"; exit 1; }
	@test -e $@ || { $(BIN)/python -m pip -V && test "$$($(BIN)/python -V)" = "$$($(PYTHON) -V)"; } \
	  >/dev/null 2>&1 || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]" || \
	  { echo "$(PLATFORMS)"; exit 1; }
	touch $@
