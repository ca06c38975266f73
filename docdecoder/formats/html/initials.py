"""A paragraph's large first letter, whose tags belong to a place and not to a word."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from docdecoder.formats.markup.inline import Kind, Piece

_LETTER = re.compile(r"\W{0,2}[^\W\d_]")  # with its quotation mark
_NAMED_SO = re.compile(r"drop|initial|first-?letter", re.IGNORECASE)
_FIRST_LETTER = re.compile(r"((?:<[^<>]*>|\s)*)((?:[^<&\w]|&nbsp;)*\w?)")


class Initial(NamedTuple):
    start_tag: Piece
    end_tag: Piece

    def put_back(self, html: str) -> str:
        tags = self.start_tag.raw, self.end_tag.raw
        return _FIRST_LETTER.sub(lambda found: found[1] + found[2].join(tags), html, count=1)


def find_initial(run: Sequence[Piece]) -> Initial | None:
    at = next((index for index, piece in enumerate(run) if piece.is_visible), 0)
    if not 0 < at < len(run) - 2:
        return None
    start, letter, end = run[at - 1 : at + 2]
    is_pair = (start.kind, end.kind) == (Kind.OPEN, Kind.CLOSE) and start.name == end.name == "span"
    if not (is_pair and _LETTER.fullmatch(letter.text) and letter.text.isupper()):
        return None
    following = next((piece.text for piece in run[at + 2 :] if piece.text), "")
    return Initial(start, end) if following[:1].isalpha() or _NAMED_SO.search(start.raw) else None
