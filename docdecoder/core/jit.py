"""The decorators of all compiled code.

numba's own `cache=True` runs stale code after a callee in another file has changed, and fails at
import when no folder is writable. These decorators do neither.
"""

import hashlib
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

_Function = TypeVar("_Function", bound=Callable[..., Any])

_PACKAGE_PARENT = Path(__file__).resolve().parents[2]
_OWN_IMPORT = re.compile(rb"^from (docdecoder[\w.]*) import", re.MULTILINE)


def compiled(function: _Function) -> _Function:
    """Compile on first call, keep the result on disk, and run without the GIL."""
    return _cached(numba.njit(nogil=True, error_model="numpy", _nrt=True)(function))


def allocation_free(function: _Function) -> _Function:
    """Like `compiled`, but with no reference counts, so it cannot make or return an array.

    The counts are atomic: they would slow each call, and threads would contend for a model's.
    """
    return _cached(numba.njit(nogil=True, error_model="numpy", _nrt=False)(function))


def inlined(function: _Function) -> _Function:
    """An allocation-free helper that becomes part of its compiled callers."""
    return register_jitable(forceinline=True, error_model="numpy", _nrt=False)(function)


def subroutine(function: _Function) -> _Function:
    """Like `inlined`, for a helper too large to be copied into each caller."""
    return register_jitable(forceinline=False, error_model="numpy", _nrt=False)(function)


def _cached(dispatcher: Any) -> Any:
    if not numba.config.DISABLE_JIT:
        with suppress(RuntimeError, OSError):  # no folder is writable: compile in each process
            dispatcher._cache = _DependencyCache(dispatcher.py_func)
    return dispatcher


class _DependencyCache(FunctionCache):
    """A disk cache that is fresh while the function's file and what that imports are unchanged."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Unlike the source's stamp, the version is compared before any stale type is unpickled.
        digest = _digest_with_imports(Path(inspect.getfile(function)))
        self._cache_file._version, self._cache_file._source_stamp = (numba.__version__, digest), 0

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk costs the next run its time, and nothing else
            super().save_overload(sig, data)


@cache
def _digest_with_imports(path: Path) -> bytes:
    digest = hashlib.sha256()
    files = [path]
    for file in files:
        source = file.read_bytes()
        digest.update(source)
        modules = [name.decode() for name in _OWN_IMPORT.findall(source)]
        # Only a file with compiled code can pass on what it imports.
        if __name__ in modules:
            for module in modules:
                imported = _PACKAGE_PARENT / f"{module.replace('.', '/')}.py"
                if imported not in files and imported.is_file():
                    files.append(imported)
    return digest.digest()
