PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint deploy/requirements.txt --editable

.PHONY: demo test lint manual axe

demo: .venv/has-app
	@$(BIN)/fleetodds demo --chart fleetodds-demo.png --site fleetodds-demo

test: .venv/has-test
	$(BIN)/pytest -q -n 2

lint: .venv/has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites the manual's quoted replies and its pictures. Needs Chromium.
manual: .venv/has-manual
	$(BIN)/python -m tests.manual

# The accessibility checker that the browser tests use.
axe: | $(BIN)/pip
	npm install --silent --no-save --no-audit --no-fund --ignore-scripts --prefix .venv axe-core@4.14.1

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or later is needed. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-app: pyproject.toml deploy/requirements.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/has-test: pyproject.toml deploy/requirements.txt | $(BIN)/pip
	$(INSTALL) '.[test]'
	@touch .venv/has-app $@

.venv/has-dev: pyproject.toml deploy/requirements.txt | $(BIN)/pip
	$(INSTALL) '.[test,dev]'
	@touch .venv/has-app .venv/has-test $@

.venv/has-manual: pyproject.toml deploy/requirements.txt | $(BIN)/pip
	$(INSTALL) '.[test,manual]'
	@touch .venv/has-app .venv/has-test $@
