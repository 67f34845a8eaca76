PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock
LLAMA := $(CURDIR)/.live/llama

# Imports are several times slower without compiled files.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-live lint format lock

demo: .venv/.base
	$(BIN)/leakgauge run sample --out out/demo

test: .venv/.test
	$(BIN)/pytest

test-live: .venv/.live .live/tools
	PATH="$$PATH:$(LLAMA)/bin" $(BIN)/pytest -m live

lint: .venv/.live
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: .venv/.live
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

lock:
	$(BIN)/pip freeze --exclude-editable --exclude torch > requirements.lock
	$(BIN)/pip list --format freeze | sed -n 's/^\(torch==[0-9.]*\).*/\1/p' >> requirements.lock

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("leakgauge needs Python 3.11 or newer." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Installing leakgauge into .venv. The first time takes a few minutes."
	$(INSTALL) --editable .
	@touch $@

.venv/.test: .venv/.base
	$(INSTALL) --editable '.[test]'
	@touch $@

# Strict mypy reads the optional dependencies' types too.
.venv/.live: .venv/.test
	$(INSTALL) --editable '.[test,train,dask,live,lint]'
	@touch $@

.live/tools:
	command -v llama-server || micromamba create --quiet --yes --prefix $(LLAMA) --channel conda-forge 'llama.cpp=*=cpu*'
	command -v chromium || { [ "$$(id -u)" = 0 ] || as_root=sudo; \
		$$as_root apt-get update -qq && $$as_root apt-get install -qq --yes --no-install-recommends chromium fonts-dejavu-core >/dev/null; }
	@mkdir -p .live && touch $@
