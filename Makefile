PYTHON ?= python3
BIN := .venv/bin
# --inexact keeps uv itself, and keeps the test tools when `make demo` follows `make test`.
SYNC := UV_PROJECT_ENVIRONMENT=.venv $(BIN)/uv sync --locked --inexact --compile-bytecode --python $(BIN)/python

.PHONY: install demo test lint messages FORCE

install: .venv/.development

demo: .venv/.runtime
	exec $(BIN)/warrant demo $(if $(PORT),--port $(PORT))

# More workers than two cores need, since many tests wait for a server or a browser.
test: install
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	WARRANT_HOME=.venv DATABASE_URL= CELERY_BROKER_URL= $(BIN)/warrant makemigrations --check --dry-run

# Needs GNU gettext. The compiled catalogue is committed, so that installing Warrant does not.
messages: install
	$(BIN)/warrant makemessages --locale zh_Hans --ignore tests --add-location file --no-obsolete
	$(BIN)/warrant compilemessages --locale zh_Hans --ignore .venv

bench-%: install FORCE
	OMP_NUM_THREADS=1 $(BIN)/python -m bench.$(subst -,_,$*) $(if $(DATA),--data "$(DATA)") $(ARGS)

bench-turn: .venv/.peers

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Warrant needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

.venv/.runtime: uv.lock | $(BIN)/uv
	$(SYNC) --no-dev
	@touch $@

.venv/.development: uv.lock | $(BIN)/uv
	$(SYNC)
	@touch .venv/.runtime $@

.venv/.peers: uv.lock | install
	$(SYNC) --group peers
	@touch $@
