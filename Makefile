PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin

.PHONY: install demo test test-slow lint docs lock bench

install: .venv/.installed

# uv gets a venv of its own, so that nothing is installed system-wide.
$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv

# Only what sigmart itself needs, at the locked versions.
.venv/.runtime: pyproject.toml requirements.lock | $(UV)
	$(UV) venv --quiet --allow-existing --python .tools/bin/python .venv
	$(UV) pip install --quiet --compile-bytecode --python .venv -c requirements.lock -e .
	$(BIN)/python -m compileall -q sigmart impact pipelines warehouse dashboards
	touch $@

# Also the extras and the development tools.
.venv/.installed: .venv/.runtime
	$(UV) pip install --quiet --compile-bytecode --python .venv -r requirements.lock
	touch $@

demo: .venv/.runtime
	$(BIN)/sigmart run --sample
	$(BIN)/sigmart sql "SELECT param, different_values, commonest FROM conflicting_defaults() LIMIT 5"
	$(BIN)/sigmart sql param_defaults param=tol
	$(BIN)/sigmart sql default_changes name=sklearn.cluster.KMeans
	@echo "Open the dashboard with: $(BIN)/sigmart dashboard"

test: install
	$(BIN)/pytest -q -n 2 -m "not slow"

test-slow: install
	$(BIN)/pytest -q -n 2 --dist loadfile -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint sql

bench: install
	$(BIN)/python -m benchmarks

docs: install
	$(BIN)/python scripts/data_dictionary.py > docs/reference/tables.md
	$(BIN)/python scripts/reference.py > docs/reference/commands.md
	$(BIN)/python -m scripts.public_surface

lock: | $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --all-extras --group dev \
		--no-annotate --custom-compile-command "make lock" pyproject.toml -o requirements.lock
