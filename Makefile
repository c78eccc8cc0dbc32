PYTHON ?= python3
BIN = .venv/bin
PIP = $(BIN)/pip install --quiet --constraint constraints.txt
# On Linux the usual build of PyTorch brings several GB of CUDA.
CPU_TORCH = https://download.pytorch.org/whl/cpu

.PHONY: demo test lint offline-eval wheel-check docs

demo: .venv/installed
	$(BIN)/crossfoot demo

test: .venv/installed
	$(BIN)/pytest -q -n 2

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

offline-eval: .venv/installed
	$(BIN)/crossfoot eval offline

wheel-check: .venv/installed
	.ci/check-wheel

docs: .venv/installed
	$(BIN)/python docs/generate_reference.py

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	-[ "$$(uname)" != Linux ] || $(PIP) --no-deps --retries 0 --index-url $(CPU_TORCH) torch
	$(PIP) --editable ".[beancount,cluster,graph,language,dev]"
	touch $@
