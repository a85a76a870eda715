# Shortcuts over CMake; docs/building.md describes them.

PYTHON ?= python3
VENV := .venv/bin

# What `make test` runs: 'NAME: COMMAND', as utils/run_suites.py describes.
SUITES += 'lit: build/bin/tweeze-lit -sv build/test --xunit-xml-output {junit}'
SUITES += 'unit: ctest --test-dir build/unittests -j2 --progress --output-on-failure --output-junit {junit}'
SUITES += 'conformance: build/bin/tweeze-conformance test/Conformance/*.jsonl'

# The files of the project that match the given patterns.
sources = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))
FORMATTED = $(call sources,'*.c' '*.cpp' '*.cu' '*.h')

.PHONY: all configure venv demo test bench-core lint format clean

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

demo: configure
	cmake --build build --target tweeze-run
	@PATH="$(CURDIR)/build/bin:$$PATH" examples/demo.sh

test: all venv
	@$(VENV)/python utils/run_suites.py $(SUITES) --only $(ONLY)

bench-core: configure venv
	cmake --build build --target tweeze-opt tweeze-run
	$(VENV)/python benchmarks/core.py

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
