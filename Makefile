PYTHON ?= python3
WORKERS ?= 2
# .venv holds only what `demo` and `test` need, so that neither comes to depend on an extra unnoticed.
BIN := .venv/bin
FULL := .live/venv
INSTALL := pip install --quiet --disable-pip-version-check --constraint requirements.lock
PACKAGING := pyproject.toml setup.py requirements.lock
LLAMA := $(CURDIR)/.live/llama
SERVERS := $(CURDIR)/.live/servers
# LiteLLM and Presidio pin versions of their own, so they get an environment of their own.
PEERS := .live/peers
# A file's tests share servers and models, so they stay in one worker. Sorting the files by their number of tests
# would leave the slowest for last.
IN_PARALLEL := --numprocesses $(WORKERS) --dist loadfile --no-loadscope-reorder --durations 15

# Imports are several times slower without compiled files.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-live lint format lock

# Threads that spin while they wait would take the cores from the other worker.
test test-live: export OMP_WAIT_POLICY := PASSIVE

demo: .venv/.base
	$(BIN)/leakgauge run sample --out out/demo

test: .venv/.test
	$(BIN)/pytest $(IN_PARALLEL)

test-live: $(FULL)/.installed .live/tools $(PEERS)/.installed
	PATH="$$PATH:$(LLAMA)/bin:$(SERVERS)/bin" $(FULL)/bin/pytest -m live $(IN_PARALLEL)

lint: $(FULL)/.installed
	$(FULL)/bin/ruff check .
	$(FULL)/bin/ruff format --check .
	$(FULL)/bin/mypy
	$(FULL)/bin/lint-imports --no-cache

format: $(FULL)/.installed
	$(FULL)/bin/ruff check --fix .
	$(FULL)/bin/ruff format .

lock: $(FULL)/.installed
	$(FULL)/bin/pip freeze --exclude-editable --exclude torch > requirements.lock
	$(FULL)/bin/pip list --format freeze | sed -n 's/^\(torch==[0-9.]*\).*/\1/p' >> requirements.lock

$(BIN)/pip $(FULL)/bin/pip $(PEERS)/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit("leakgauge needs Python 3.11 or newer." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(@:/bin/pip=)

.venv/.base: $(PACKAGING) | $(BIN)/pip
	@echo "Installing leakgauge into .venv. The first time takes a few minutes."
	$(BIN)/$(INSTALL) --editable .
	@touch $@

.venv/.test: .venv/.base
	$(BIN)/$(INSTALL) --editable '.[test]'
	@touch $@

# Most of the download. It builds nothing in this folder, so it can run beside another install.
$(FULL)/.torch: requirements.lock | $(FULL)/bin/pip
	$(FULL)/bin/$(INSTALL) --no-compile torch
	@touch $@

# Strict mypy reads the optional dependencies' types too. Few of the modules are ever imported, so none is compiled ahead.
$(FULL)/.installed: $(PACKAGING) $(FULL)/.torch
	$(FULL)/bin/$(INSTALL) --no-compile --editable '.[test,train,dask,s3,sftp,postgres,ocr,live,lint]'
	@touch $@

$(PEERS)/.installed: tests/live/peers.lock | $(PEERS)/bin/pip
	$(PEERS)/bin/pip install --quiet --disable-pip-version-check --no-compile --no-deps --requirement $<
	@touch $@

.live/tools: Makefile
	command -v llama-server || [ -x $(LLAMA)/bin/llama-server ] || micromamba create --quiet --yes --prefix $(LLAMA) --channel conda-forge 'llama.cpp=*=cpu*'
	{ command -v weed && command -v initdb; } || [ -x $(SERVERS)/bin/weed ] || \
		micromamba create --quiet --yes --prefix $(SERVERS) --channel conda-forge seaweedfs postgresql
	command -v chromium || { [ "$$(id -u)" = 0 ] || as_root=sudo; \
		$$as_root apt-get update -qq && $$as_root apt-get install -qq --yes --no-install-recommends chromium fonts-dejavu-core >/dev/null; }
	{ command -v soffice && command -v tesseract && command -v pdftotext; } || { [ "$$(id -u)" = 0 ] || as_root=sudo; \
		$$as_root apt-get update -qq && $$as_root apt-get install -qq --yes --no-install-recommends libreoffice-writer-nogui tesseract-ocr poppler-utils >/dev/null; }
	@mkdir -p .live && touch $@
