"""The errors that users can act on. Each message is one line."""

import math
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from numbers import Integral, Real
from os import PathLike
from typing import cast


class DocdecoderError(Exception):
    """Base of every error that is the input's or the machine's fault, not the program's."""


class InputError(DocdecoderError):
    """A file is not what it should be. The message is `file:line: cause`."""

    def __init__(self, path: str | PathLike[str], line: int | None, cause: str) -> None:
        super().__init__(str(path), line, cause)
        self.path = str(path)
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.cause}"


class ModelError(DocdecoderError):
    """A model cannot be found, downloaded or loaded."""


class DownloadError(ModelError):
    """A model's host cannot be reached, or does not have it."""


class UsageError(DocdecoderError):
    """Options are out of range, unknown or in conflict."""


class CancelledError(DocdecoderError):
    """The caller has stopped a request."""


def describe_unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Word the refusal of a name, with the nearest known one if it looks misspelt."""
    names = sorted(known)
    nearest = get_close_matches(name, names, n=1)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(names)}"
    return f"unknown {kind} '{name}'; {hint}"


def list_some(names: Sequence[object], most: int = 20) -> str:
    """The first of a list, which must fit inside a one-line message."""
    more = len(names) - most
    return ", ".join(map(str, names[:most])) + f" and {more} more" * (more > 0)


def first_line(error: BaseException) -> str:
    """A library's error in a form that fits inside a one-line message."""
    lines = str(error).strip().splitlines()
    return lines[0][:160] if lines else type(error).__name__


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {first_line(error)}"


def check_number(
    name: str, value: object, low: float, high: float = math.inf, *, whole: bool = False
) -> None:
    """Refuse an option's value unless it is a finite number within these bounds."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and low <= cast(float, value) <= high and value != math.inf):
        kind = "a whole number" if whole else "a number"
        bounds = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise UsageError(f"{name} must be {kind} {bounds}, not {value!r}")
