PYTHON ?= python3
SYNC := .tools/bin/uv sync --locked --inexact --quiet --compile-bytecode --python $(PYTHON)
# uv compiles only the dependencies. With PYTHONDONTWRITEBYTECODE set, every worker would compile the project afresh.
COMPILE := .venv/bin/python -m compileall -q b2c_miner

.PHONY: demo test lint install install-dev servers

demo: install servers
	@.venv/bin/b2c-miner demo

# One process more than a small machine has cores, since the crawls spend much of their time waiting.
test: install-dev servers
	.venv/bin/pytest --numprocesses=3 --dist=worksteal --quiet -rs

lint: install-dev
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

install: .tools/bin/uv
	@$(SYNC) --no-dev
	@$(COMPILE)

install-dev: .tools/bin/uv
	@$(SYNC) --all-extras
	@$(COMPILE)

servers: .tools/bin/uv
	@scripts/setup servers

.tools/bin/uv:
	@PYTHON=$(PYTHON) scripts/setup uv
