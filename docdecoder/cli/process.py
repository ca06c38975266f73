"""Settings of the whole process, which a program may make and a library may not."""

import atexit
import ctypes
import gc
import os
import platform
import sys
from importlib import import_module

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's names for mallopt


def tune_process() -> None:
    # The decoder has its own threads; those of BLAS would only compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Models and parses are millions of lasting objects, which each collection would walk again.
    gc.set_threshold(200_000, 10, 10)
    atexit.register(gc.freeze)
    if platform.libc_ver()[0] == "glibc":
        # Each layer of a model would otherwise get its buffers from the kernel afresh.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, 32 << 20)
        mallopt(_TRIM_THRESHOLD, 128 << 20)


def keep_torch_out() -> None:
    """spaCy imports torch if it can, at a cost of seconds, though our pipelines never use it."""
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import_module("thinc.compat")
        finally:
            del sys.modules["torch"]
