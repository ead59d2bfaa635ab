"""The application: its Discord bot and terminal commands, and the service behind both."""

import os

# NumPy and SciPy read this as they load. The matrices are small, so more threads only cost time
# and memory.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
