"""Weblate hides each tag and variable behind a stand-in, which does not say what it hides."""

import re
from collections.abc import Iterable
from dataclasses import replace

from docdecoder.formats.html.elements import DIVIDER
from docdecoder.formats.markup.inline import Kind, Piece
from docdecoder.formats.xliff.inline import label_placeholders, with_labels

_POINT = "\ufffc"
_AROUND_WORDS = re.compile(rf"(?<![\w{_POINT}]){_POINT}\w[^{_POINT}]*(?<=[\w.,:!?]){_POINT}(?!\w)")


def read_stand_ins(pieces: Iterable[Piece]) -> list[Piece]:
    """Those that stand where a word would are shown to the model as words."""
    paired = _paired(pieces)
    return with_labels(paired, label_placeholders(paired))


def _paired(given: Iterable[Piece]) -> list[Piece]:
    """Two that touch the words between them become a pair, and so move with those words."""
    pieces, text, indices = list(given), "", {}
    for index, piece in enumerate(pieces):
        if piece.kind is Kind.POINT and not piece.text and piece.name != DIVIDER:
            indices[len(text)] = index
            text += _POINT
        else:  # no pair may cross another tag
            text += piece.text if piece.kind is Kind.TEXT else f" {_POINT} "
    for found in _AROUND_WORDS.finditer(text):
        ends = found.start(), found.end() - 1
        if all(end in indices for end in ends):
            for end, kind in zip(ends, (Kind.OPEN, Kind.CLOSE), strict=True):
                pieces[indices[end]] = replace(pieces[indices[end]], kind=kind, name=str(ends))
    return pieces
