"""The French middle dot, with "iel": "iel est étudiant·e"."""

from collections.abc import Iterator
from types import MappingProxyType

from docdecoder.languages.inflection.endings import shared_length
from docdecoder.languages.inflection.neutral import Counterparts, NeutralStyle

DOT = "·"
_WRITTEN_OUT = (("le", "la"), ("du", "de la"), ("au", "à la"), ("lequel", "laquelle"))
_SHORTEST_STEM = 2


class MiddleDot(NeutralStyle):
    listed = MappingProxyType(
        {
            ("il", "elle"): "iel",
            ("ils", "elles"): "iels",
            ("lui", "elle"): "ellui",
            ("eux", "elles"): "elleux",
            ("celui", "celle"): "cellui",
            ("ceux", "celles"): "celleux",
            **{pair: DOT.join(pair) for pair in _WRITTEN_OUT},
            **{(f"{own}on", f"{own}a"): f"{own}on{DOT}{own}a" for own in "mts"},
        }
    )
    unmistakable = frozenset(listed.values())

    def _join(self, masculine: str, feminine: str) -> str | None:
        is_plural = masculine.endswith("s") and feminine.endswith("s")
        if is_plural and not feminine.startswith(masculine):
            singular = self._join(masculine[:-1], feminine[:-1])
            return singular and f"{singular}{DOT}s"
        shared = shared_length(masculine, feminine)
        if masculine.endswith("eur") and feminine.endswith("euse"):
            shared = len(feminine) - len("euse")
        return masculine + DOT + feminine[shared:] if shared >= _SHORTEST_STEM else None

    def _split(self, form: str, counterparts: Counterparts) -> Iterator[tuple[str, bool]]:
        masculine, dot, rest = form.partition(DOT)
        if dot and masculine and rest:
            yield masculine + "s" * (rest.endswith("s") and masculine[-1] not in "sx"), False
