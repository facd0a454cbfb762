# The Python package: see docs/python.md. `make test` runs its tests.
PYTHON ?= /usr/bin/python3
RUFF = .deps/ruff/bin/ruff
PYTHON_FILES = $(shell git ls-files '*.py')

.PHONY: wheel lint-python test-wheel
wheel: all
	@scripts/setup wheel
	@rm -f $(BUILD)/penumbra-*.whl
	@$(PYTHON) -B python/tools/wheel_file.py $(BUILD)

lint-python: all
	@scripts/setup python
	@$(RUFF) format --no-cache --check $(PYTHON_FILES)
	@$(RUFF) check --no-cache $(PYTHON_FILES)
	@MYPYPATH=$(BUILD)/python $(PYTHON) -m mypy --cache-dir $(BUILD)/mypy $(BUILD)/python/penumbra \
	  $(filter-out python/penumbra/% python/tests/%,$(PYTHON_FILES))

# With WHEEL_FROM=git, pip builds the last commit from its URL, which takes a whole build's time.
test-wheel: wheel
	@scripts/setup python
	@python/tests/install $(BUILD) $(WHEEL_FROM)
