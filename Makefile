PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -n 2 --dist loadgroup -q
NEWEST_PYTHON ?= $(PYTHON)
VERSION_TESTS ?= tests/unit tests/statistical

.PHONY: serve build test test-fast test-full test-typescript test-python test-newest test-oldest lint bench prerequisites

serve: .venv/installed
	$(BIN)/dmlexplainer serve

build: .venv/installed
	$(BIN)/dmlexplainer build

# The unit tests, in Python and TypeScript. They need no build and no browser.
test-fast: .venv/developer test-typescript
	$(PYTEST) tests/unit

test: .venv/developer
	$(MAKE) -j3 test-python lint test-typescript

test-full:
	$(MAKE) test PYTEST_FLAGS="-m ''"

test-python: build .venv/browsers site/node_modules/installed
	DMLEXPLAINER_TEST_SITE=$(CURDIR)/_site $(PYTEST) $(PYTEST_FLAGS)

test-typescript: site/node_modules/installed
	cd site && npm test

# The newest release of every dependency. Those of NumPy, SciPy and scikit-learn need a newer Python than 3.11.
test-newest:
	@$(NEWEST_PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 12))' || { echo "Set NEWEST_PYTHON to Python 3.12 or later."; exit 1; }
	$(NEWEST_PYTHON) -m venv --clear .venv/newest
	.venv/newest/bin/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	.venv/newest/bin/python -m pytest -n 2 --dist loadgroup -q $(VERSION_TESTS)

# Each dependency at its lower bound in pyproject.toml: "numpy>=2.1" becomes the constraint numpy==2.1.*
test-oldest: | prerequisites
	$(PYTHON) -m venv --clear .venv/oldest
	sed -nE 's/^  "([A-Za-z0-9-]+)(\[.*\])?>=([0-9.]+)",$$/\1==\3.*/p' pyproject.toml > .venv/oldest/constraints.txt
	.venv/oldest/bin/python -m pip install --quiet --disable-pip-version-check -c .venv/oldest/constraints.txt -e '.[dev]'
	.venv/oldest/bin/python -m pytest -n 2 --dist loadgroup -q $(VERSION_TESTS)

lint: .venv/developer site/node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd site && npx biome ci --error-on-warnings . && npx tsc && node compat/check.mjs

bench: .venv/browsers
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.coverage

prerequisites:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { echo "This needs Python 3.11 or later."; exit 1; }
	@node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null || { echo "This needs Node 20 or later."; exit 1; }

.venv/installed: pyproject.toml | prerequisites
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	touch $@

.venv/developer: pyproject.toml | prerequisites
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	touch .venv/installed $@

.venv/browsers: .venv/developer tools/engines.py
	$(BIN)/python -m tools.engines
	touch $@

site/node_modules/installed: site/package-lock.json | prerequisites
	cd site && npm ci --no-audit --no-fund
	touch $@
