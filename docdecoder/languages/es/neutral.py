"""The Spanish -e, with "elle": "elle es le nueve profesore"."""

import re
from collections.abc import Iterator
from types import MappingProxyType

from docdecoder.languages.es.stress import unaccented
from docdecoder.languages.inflection.neutral import Counterparts, NeutralStyle

_BEFORE_E = {"gu": "gü", "c": "qu", "g": "gu", "z": "c"}  # so that the sound stays
_FEMININE = re.compile(r"(.+?)(gu|[cgz])?a(s?)")
_NEUTRAL = re.compile(r"(.{2,}?)(gü|qu|gu|c)?e(s?)")


class EndingE(NeutralStyle):
    listed = MappingProxyType(
        {("él", "ella"): "elle", ("el", "la"): "le", ("los", "las"): "les", ("un", "una"): "une"}
        | {("al", "a la"): "a le", ("del", "de la"): "de le", ("aquel", "aquella"): "aquelle"}
    )
    unmistakable = frozenset(["elle", "elles"])

    def _join(self, masculine: str, feminine: str) -> str | None:
        if masculine.endswith("or") and feminine.endswith("riz"):
            return masculine + "e"
        found = _FEMININE.fullmatch(feminine)
        if not (found and unaccented(masculine).startswith(unaccented(found[1]))):
            return None  # "rey" and "reina"
        return f"{found[1]}{_BEFORE_E.get(found[2], '')}e{found[3]}"

    def _split(self, form: str, counterparts: Counterparts) -> Iterator[tuple[str, bool]]:
        if found := _NEUTRAL.fullmatch(form):
            sound = next((old for old, new in _BEFORE_E.items() if new == found[2]), "")
            feminine = f"{found[1]}{sound}a{found[3]}"
            yield from ((masculine, False) for masculine in counterparts(feminine))
