"""Run by hand: `python -m tests.benchmarks.NAME`. They print figures and assert no times."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy loads
