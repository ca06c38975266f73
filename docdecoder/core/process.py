"""Starting a process of ours, and the settings that such a one may make but a library may not."""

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


def python_module(module: str, *arguments: object) -> tuple[list[str], dict[str, str]]:
    """The command and the environment that run a module with this process's imports.

    Without -P, a file such as json.py in the user's folder would be imported in a library's place.
    """
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    return command, os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}


def tune_process() -> None:
    # The decoder has its own threads; those of BLAS would only compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A thread that feeds a helper or a model needs the GIL briefly, and its worker waits meanwhile.
    sys.setswitchinterval(0.001)
    # Models and parses are millions of lasting objects, which each collection would walk again.
    gc.set_threshold(200_000, 10, 10)
    atexit.register(gc.freeze)
    if _is_glibc():
        # Each layer of a model would otherwise get its buffers from the kernel afresh.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, 32 << 20)
        mallopt(_TRIM_THRESHOLD, 128 << 20)


def give_back_memory() -> None:
    """After much has been dropped. glibc would keep its pages for later."""
    gc.collect()
    if _is_glibc():
        ctypes.CDLL(None).malloc_trim(0)


def _is_glibc() -> bool:
    return platform.libc_ver()[0] == "glibc"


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
