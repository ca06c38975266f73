"""Settings of the whole process, which a program may make and a library may not."""

import atexit
import ctypes
import gc
import os
import platform
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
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


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """Unwind on SIGTERM and SIGHUP as on Ctrl-C, so that no partial output is left."""
    ending = [one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP")]
    fatal = [one for one in ending if signal.getsignal(one) == signal.SIG_DFL]  # not under nohup
    for one in fatal:
        signal.signal(one, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for one in fatal:
            signal.signal(one, signal.SIG_DFL)


def keep_torch_out() -> None:
    """spaCy imports torch if it can, at a cost of seconds, though our pipelines never use it."""
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import_module("thinc.compat")
        finally:
            del sys.modules["torch"]
