"""The Reverie service."""

import os

# FAISS and NumPy read these as they load. Their thread pools only slow work of this size, and spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
