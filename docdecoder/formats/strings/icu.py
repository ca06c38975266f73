"""The plural and select arguments of ICU messages, with their places."""

import re
from typing import NamedTuple

from docdecoder.core.document import Span

_MAX_DEPTH = 10
_HEAD = re.compile(r"\{\s*[\w.-]+\s*,\s*(plural|selectordinal|select)\s*,(?:\s*offset:\s*\d+)?")
_SELECTOR = re.compile(r"\s*(=?[\w.-]+)\s*\{")
_END = re.compile(r"\s*\}")
_BRACE_OR_QUOTE = re.compile(r"''|'[{}][^']*'|[{}]")


class Branch(NamedTuple):
    selector: str
    span: Span  # within its braces
    choices: list["Choice"]


class Choice(NamedTuple):
    span: Span
    kind: str  # plural, selectordinal or select
    branches: list[Branch]

    @property
    def counts(self) -> bool:
        """Whether "#" stands for its number."""
        return self.kind != "select"


class _Malformed(Exception):
    pass


def find_choices(text: str) -> list[Choice]:
    """The outermost ones. A text that is no well-formed message has none."""
    try:
        choices, end = _message(text, 0, 0) if _HEAD.search(text) else ([], 0)
    except _Malformed:
        return []
    return choices if end == len(text) else []


def _message(text: str, position: int, depth: int) -> tuple[list[Choice], int]:
    """Read up to the brace that closes it, or to the end."""
    choices = []
    opened = 0  # simple arguments
    while mark := _BRACE_OR_QUOTE.search(text, position):
        position = mark.end()
        if head := _HEAD.match(text, mark.start()):
            choices.append(_choice(text, head, depth + 1))
            position = choices[-1].span.end
        elif mark[0] == "}" and not opened:
            return choices, mark.start()
        else:
            opened += (mark[0] == "{") - (mark[0] == "}")
    return choices, len(text)


def _choice(text: str, head: re.Match[str], depth: int) -> Choice:
    branches = []
    position = head.end()
    while depth <= _MAX_DEPTH and (selector := _SELECTOR.match(text, position)):
        choices, end = _message(text, selector.end(), depth)
        branches.append(Branch(selector[1], Span(selector.end(), end), choices))
        position = end + 1
    if not branches or not (close := _END.match(text, position)):
        raise _Malformed
    return Choice(Span(head.start(), close.end()), head[1], branches)
