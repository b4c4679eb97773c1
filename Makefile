PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
LOCK := $(UV) pip compile --quiet --universal --generate-hashes --python-version 3.11 --no-header

export SAM_CLI_TELEMETRY := 0

.PHONY: play run test faults strength bench check format texts schemas lock

play: .venv/.app
	$(BIN)/pick-your-poison play $(ARGS)

run: .venv/.app
	$(BIN)/pick-your-poison run $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n auto $(ARGS)

strength: .venv/.dev
	$(BIN)/python -m tests.strength.measure $(ARGS)

faults: .venv/.dev
	nice $(BIN)/python -m tests.faults.simulation $(ARGS)

bench: .venv/.dev .venv-lambda/.runtime
	@$(BIN)/python -m tests.bench $(ARGS)

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/cfn-lint template.yaml

format: .venv/.dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

texts: .venv/.dev
	$(BIN)/python -m tests.languages.update $(ARGS)

schemas: .venv/.dev
	$(BIN)/python -m tests.formats.schemas

lock: $(UV)
	echo uv | $(LOCK) - -o requirements/uv.txt
	$(LOCK) pyproject.toml -o requirements/app.txt
	$(LOCK) pyproject.toml --group dev -c requirements/app.txt -o requirements/dev.txt
	@$(MAKE) --no-print-directory lock-deploy

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --require-hashes -r requirements/uv.txt

.venv/.app .venv/.dev: .venv/.%: requirements/%.txt pyproject.toml | $(UV)
	$(UV) pip install --quiet --python $(BIN)/python --compile-bytecode --require-hashes -r $<
	$(UV) pip install --quiet --python $(BIN)/python --no-deps --editable .
	@touch $@

include deploy/deploy.mk
