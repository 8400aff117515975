"""Measurements for docs/performance.md and docs/method.md. Run one with `uv run python -m tests.benchmarks.NAME`."""

import os

# As in main.py.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
