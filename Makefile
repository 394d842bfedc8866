PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test lint format config pins install

run: $(READY)  ## Run the example study
	$(BIN)/python -m nonet run --cores $(CORES)
	@echo "Open results/example/report.html"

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

$(READY): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	sh workflow/install-blast.sh
	touch $@
