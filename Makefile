PYTHON ?= python3
BIN := .venv/bin
KERNELS := setup.py $(wildcard csrc/*.p* csrc/vector/*)

.PHONY: run test lint check-install sanitize bench bench-compare clean
.PRECIOUS: .venv/has-%

run: .venv/built
	@$(BIN)/l2bench compare --learners ot,nb,knn

test: .venv/has-test
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

# Builds a wheel from the sdist, and runs it outside the checkout.
check-install:
	PYTHON=$(PYTHON) bash .ci/check-install

# Runs the kernels' and learners' tests under AddressSanitizer and UBSan. Needs GCC on Linux.
sanitize: .venv/has-test
	bash .ci/sanitize

bench: .venv/has-test .venv/has-bench
	$(BIN)/pytest benchmarks --quiet --benchmark-quiet $(ARGS)

bench-compare: .venv/built
	$(BIN)/python -m benchmarks.regression $(BASE) $(ARGS)

clean:
	rm -rf .venv build dist *.egg-info l2bench/_kernels/*.so

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/built: pyproject.toml $(KERNELS) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

# Installs one of the extras of pyproject.toml, without building the kernels again.
.venv/has-%: .venv/built
	$(BIN)/python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies']['$*'], sep='\n')" > $@.txt
	$(BIN)/python -m pip install --quiet --no-compile --requirement $@.txt
	@touch $@
