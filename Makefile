PYTHON ?= python3
BIN := .venv/bin
# Each worker gets one thread: on small arrays, more only wait for each other.
PYTEST := env OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: run test test-slow test-postgresql check benchmark

run: .venv/installed
	@$(BIN)/modesurvey serve --demo $(ARGS)

test: .venv/installed-dev
	$(PYTEST) -m 'not further' $(ARGS)

test-slow: .venv/installed-dev
	$(PYTEST) -m further $(ARGS)

test-postgresql: .venv/installed-dev
	$(BIN)/python -m benchmarks.postgres $(PYTEST) -m django_db $(ARGS)

# Loading the settings makes a data folder, so these get one of their own.
check: export MODESURVEY_DATA := .venv/check-data
check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/modesurvey check
	$(BIN)/modesurvey makemigrations --check --dry-run

BENCHMARKS := sc_plus real_columns accuracy valleys_constants large_file pipelines \
	contrast_experts contrast_others contrast_planted contrast_unclustered contrast_speed \
	intervals planned_studies overlap scaling interfaces releases otree_cpu crowd fuzz verdicts turning_points coverage \
	level_balance level_coverage \
	confidence_coverage further_questions split_speed split_coverage
benchmark: .venv/installed-dev
	for name in $(or $(ARGS),$(BENCHMARKS)); do $(BIN)/python -m benchmarks.$$name || missed="$$missed $$name"; done; \
	[ -z "$$missed" ] || { echo "Failed:$$missed"; exit 1; }

.venv/installed: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "modesurvey needs Python 3.11 or later, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
