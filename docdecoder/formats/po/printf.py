"""The directives of printf, which must be numbered ("%2$s") once a translation reorders them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count

from docdecoder.formats.markup.inline import Kind, Piece
from docdecoder.formats.strings.recutting import FlatText, verbatim

_DIRECTIVE = re.compile(
    r"%(?P<name>\d+\$|\([^()\s]+\))?[-+0#']*(?:\d+|\*)?(?:\.(?:\d+|\*))?[hlLjzt]{0,2}"
    r"(?:(?P<alone>[%m])|[a-zA-Z@]|<\w+>)"  # those alone take no argument
)
_FLAG = re.compile(r"(c|objc|python|php|perl|ruby|lua|awk|javascript|java-printf)-format")
_WITHOUT_NUMBERS = ("python", "lua")


class Printf:
    """Those of one string. If its flags name no dialect, it has none."""

    def __init__(self, flags: Iterable[str], english: str, draft: str) -> None:
        self._dialect = next((found[1] for found in map(_FLAG.fullmatch, flags) if found), None)
        own = _arguments(english) if self._dialect else []
        self._takes_numbers = self._dialect not in _WITHOUT_NUMBERS and not any(
            "*" in one[0] for one in own
        )
        # The decoder sees them numbered, to tell two "%s" apart, unless the draft has them bare.
        is_bare = len(own) > 1 and not any(one["name"] for one in own)
        self._is_numbered = is_bare and all(one["name"] for one in _arguments(draft))

    def recut(self, pieces: list[Piece], escape: Callable[[str], str]) -> list[Piece]:
        if not self._dialect:
            return pieces
        return FlatText(pieces, escape).recut(_DIRECTIVE, lambda found: verbatim(found[0]))

    def numbered(self, english: Sequence[Piece]) -> list[Piece]:
        numbers = count(1)

        def number(piece: Piece) -> Piece:
            if piece.kind is not Kind.VERBATIM or not _arguments(piece.text):
                return piece
            directive = f"%{next(numbers)}${piece.text[1:]}"
            return replace(piece, raw=directive, text=directive)

        return list(map(number, english) if self._is_numbered else english)

    def restore(self, translation: str) -> str | None:
        """Drop our numbers if the order is the same. None if it is not, and they cannot stay."""
        if not self._is_numbered:
            return translation
        order = [one["name"] for one in _arguments(translation)]
        if order == [f"{number}$" for number in range(1, len(order) + 1)]:
            return _DIRECTIVE.sub(lambda one: one[0].replace(one["name"] or "", "", 1), translation)
        return translation if self._takes_numbers else None

    def escape(self, text: str) -> str:
        """A sign that the translation adds must not start a directive."""
        if not self._dialect:
            return text
        return re.sub(rf"({_DIRECTIVE.pattern})|%", lambda found: found[1] or "%%", text)


def _arguments(text: str) -> list[re.Match[str]]:
    return [one for one in _DIRECTIVE.finditer(text) if not one["alone"]]
