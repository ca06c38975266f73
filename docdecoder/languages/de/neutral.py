"""The German gender star and colon: "der*die Lehrer*in"."""

from collections.abc import Iterator

import regex

from docdecoder.languages.inflection.endings import shared_length
from docdecoder.languages.inflection.neutral import Counterparts, NeutralStyle

_WRITTEN = regex.compile(r"([\p{L}-]+)[*:_](\p{Ll}+)")  # read with any of the usual signs
_SUFFIX = regex.compile(r"(.{3,})(in|innen)")
_WHOLE_WORDS = regex.compile(r"de[mnrs]|er|ih[mn]|sein.*|dessen|zum")  # "dem*der", not "dem*r"
_UNCONTRACTED = {"am": "dem", "beim": "dem", "im": "dem", "vom": "dem"}
_SHORTEST_STEM = 3


class GenderSign(NeutralStyle):
    def __init__(self, sign: str) -> None:
        self._sign = sign

    def _join(self, masculine: str, feminine: str) -> str | None:
        sign, shared = self._sign, shared_length(masculine, feminine)
        preposition, _, article = feminine.rpartition(" ")
        if preposition and masculine in _UNCONTRACTED:
            return f"{preposition} {_UNCONTRACTED[masculine]}{sign}{article}"
        if masculine.endswith("leute"):  # neutral as it is
            return masculine
        if _WHOLE_WORDS.fullmatch(masculine):
            return masculine + sign + feminine
        if suffixed := _SUFFIX.fullmatch(feminine):
            return sign.join(suffixed.groups())
        if masculine.startswith(feminine):  # "eine*n"
            return feminine + sign + masculine[shared:]
        return masculine + sign + feminine[shared:] if shared >= _SHORTEST_STEM else None

    def _split(self, form: str, counterparts: Counterparts) -> Iterator[tuple[str, bool]]:
        if written := _WRITTEN.fullmatch(form):
            first, second = written.groups()
            if second in ("in", "innen"):
                yield next(iter(counterparts(first + second)), first), True
            else:
                yield first + second * (first.endswith("e") and second in ("r", "n")), False
