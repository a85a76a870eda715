# Shortcuts over CMake; docs/building.md describes them.

PYTHON ?= python3
VENV := .venv/bin

# What `make test` runs: 'NAME: COMMAND', as utils/run_suites.py describes.
SUITES += 'lit: build/bin/tweeze-lit -sv build/test --xunit-xml-output {junit}'
SUITES += 'unit: ctest --test-dir build/unittests -j2 --progress --output-on-failure --output-junit {junit}'

# The files of the project that match the given patterns.
sources = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))
FORMATTED = $(call sources,'*.c' '*.cpp' '*.cu' '*.h')

.PHONY: all configure venv test lint format clean

all: configure
	cmake --build build

configure:
	@utils/install-deps.sh build
ifneq ($(MLIR_DIR),)
	cmake --preset default -DMLIR_DIR='$(MLIR_DIR)'
else
	@test -e build/build.ninja || cmake --preset default
endif

venv: .venv/requirements.txt
.venv/requirements.txt: utils/requirements.txt
	@utils/install-deps.sh python
	$(PYTHON) -m venv .venv
	$(VENV)/pip install --quiet --disable-pip-version-check --requirement $<
	@cp $< $@

test: all venv
	@$(VENV)/python utils/run_suites.py $(SUITES) --only $(ONLY)

lint: configure venv
	@utils/install-deps.sh lint
	cmake --build build --target tweeze-headers
	@echo clang-format-22; clang-format-22 --dry-run --Werror $(FORMATTED)
	$(VENV)/ruff check
	$(VENV)/ruff format --check
	$(VENV)/mypy
	run-clang-tidy-22 -p build -quiet -hide-progress -source-filter '^(?!$(CURDIR)/build/).*\.c(pp)?$$'

format: venv
	@utils/install-deps.sh lint
	@echo clang-format-22; clang-format-22 -i $(FORMATTED)
	$(VENV)/ruff format

clean:
	rm -rf build .venv
