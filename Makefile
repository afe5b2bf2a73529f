PYTHON ?= python3
BIN := .venv/bin
INSTALL := MRDM_DEFER_KERNELS=1 $(BIN)/pip install --quiet --no-build-isolation --editable
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: demo test lint bench kernels swipl wheel lowest

demo: kernels swipl
	$(BIN)/mrdm discover examples/chemistry

test: kernels .venv/dev swipl
	$(BIN)/python -m pytest

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: kernels .venv/dev swipl
	$(BIN)/python -m benchmarks

# Builds a wheel from the sdist, and tries it in a clean environment outside the checkout.
wheel: .venv/dev swipl
	MRDM_QUICK_BUILD=1 bash .ci/check-wheel

# Builds and tests with the lowest versions that pyproject.toml allows.
lowest: .venv/dev swipl
	MRDM_QUICK_BUILD=1 bash .ci/check-lowest

# Recompiles only the kernels whose source changed.
kernels: .venv/ready
	@$(BIN)/python setup.py --quiet build_ext --inplace
	@$(BIN)/python -m compileall -q mrdm synthesis

.venv/ready: pyproject.toml
	@echo "Installing mrdm and compiling its kernels. This takes a minute or two."
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet "setuptools>=84.2.1" "Cython>=3.3.2"
	@$(INSTALL) .
	@touch $@

.venv/dev: .venv/ready
	$(INSTALL) ".[dev]"
	@touch $@

swipl:
	@if command -v swipl >/dev/null; then :; \
	elif command -v apt-get >/dev/null; then \
		$(SUDO) apt-get update && $(SUDO) apt-get install -y --no-install-recommends swi-prolog-nox; \
	elif command -v dnf >/dev/null; then $(SUDO) dnf install -y pl; \
	elif command -v pacman >/dev/null; then $(SUDO) pacman -S --noconfirm swi-prolog; \
	elif command -v brew >/dev/null; then brew install swi-prolog; \
	else echo "Install SWI-Prolog first: https://www.swi-prolog.org/download/stable" >&2; exit 1; fi
