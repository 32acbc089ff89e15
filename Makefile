PYTHON ?= python3
BIN := .venv/bin
PANGO := from scholarship_audit.report.documents.pdf import engine; engine()

.PHONY: demo test lint pictures pango

demo: .venv/installed pango
	$(BIN)/scholarship-audit demo --home demo

test: .venv/installed-dev pango
	@command -v chromium >/dev/null || sh .ci/system-package chromium chromium "" \
		|| echo "No Chromium: the browser tests will be skipped."
	$(BIN)/pytest -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pictures: .venv/installed-dev pango
	$(BIN)/python docs/pictures.py

pango: .venv/installed
	@$(BIN)/python -c "$(PANGO)" >/dev/null 2>&1 \
		|| sh .ci/system-package Pango "libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0" pango
	@$(BIN)/python -c "$(PANGO); from weasyprint.text.ffi import harfbuzz_subset; assert harfbuzz_subset" >/dev/null 2>&1 \
		|| sh .ci/system-package HarfBuzz-Subset libharfbuzz-subset0 harfbuzz \
		|| echo "No HarfBuzz-Subset: PDF files will be slower to write."

$(BIN)/python:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@
