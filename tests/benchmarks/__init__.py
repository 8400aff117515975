"""Measurements for docs/performance.md and docs/method.md. Run one with `uv run python -m tests.benchmarks.NAME`."""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
