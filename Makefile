# Each target makes its own virtual environment, and makes it again when pyproject.toml changes.

PYTHON ?= python3
# CI adds spark. Without it, the tests that need Spark are skipped.
TEST_EXTRAS ?= test
PYTEST_ARGS ?=

DEMO := .venv
DEV := .venv-dev
comma := ,
TEST_READY := $(DEV)/installed-$(subst $(comma),-,$(TEST_EXTRAS))
SOURCES := cli.py cypher graph recommender

.PHONY: demo test lint clean

demo: $(DEMO)/installed
	$(DEMO)/bin/tunegraph demo

test: $(TEST_READY)
	$(DEV)/bin/pytest $(PYTEST_ARGS)

lint: $(DEV)/installed-lint .mypy_tree
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(DEV)/bin/lint-imports

clean:
	rm -rf $(DEMO) $(DEV) .mypy_tree .*_cache .hypothesis build dist *.egg-info

$(DEMO)/pyvenv.cfg $(DEV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("tunegraph needs Python 3.11 or later. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(@D)

$(DEMO)/installed: pyproject.toml | $(DEMO)/pyvenv.cfg
	$(DEMO)/bin/pip install --quiet --editable .
	touch $@

$(TEST_READY): pyproject.toml | $(DEV)/pyvenv.cfg
	$(DEV)/bin/pip install --quiet --editable '.[$(TEST_EXTRAS)]'
	touch $@

$(DEV)/installed-lint: pyproject.toml | $(DEV)/pyvenv.cfg
	$(DEV)/bin/pip install --quiet --editable '.[lint]'
	touch $@

# The package `tunegraph` is the checkout itself. mypy needs a folder of that name.
.mypy_tree:
	mkdir -p $@/tunegraph
	ln -s $(addprefix ../../,$(SOURCES)) $@/tunegraph/
