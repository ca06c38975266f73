"""A language's quotation marks, spaces and thousands, for text that a model has written."""

from collections.abc import Collection
from dataclasses import dataclass

import regex

from docdecoder.core.numbers import NO_BREAK_SPACE, localize_numbers

_HIDDEN = "\0"
# A mark's place tells its side, as its shape does not: “ opens in English and closes in German.
_QUOTATION_MARK = regex.compile(
    r"""(?P<opener>(?<![^\s(\[—–/'’])(?:["“„»](?=[^\s.,;:!?)])|«\s?))
      | (?P<closer>(?<=\S)(?:["”“«]|\s?»)(?!\w))""",
    regex.VERBOSE,
)
_HIGH_PUNCTUATION = regex.compile(r"(?<=[\w)\]»%\0]) ?([?!;]+|:)(?=[\s»)\]]|$)")
_UNIT = regex.compile(r"(?<=\d) ?([%€])(?!\w)")


@dataclass(frozen=True)
class Typography:
    quotes: tuple[str, str] = ("“", "”")
    spaces_punctuation: bool = False  # inside quotation marks, and before ? ! ; and :

    def apply(self, text: str, language: str, source: str, verbatim: Collection[str]) -> str:
        kept = sorted({*verbatim, _HIDDEN}, key=len, reverse=True)
        pattern = regex.compile("|".join(map(regex.escape, kept)))
        hidden = iter(pattern.findall(text))
        text = self._quote(localize_numbers(pattern.sub(_HIDDEN, text), language, source))
        text = _UNIT.sub(rf"{NO_BREAK_SPACE}\1", text)
        if self.spaces_punctuation:
            text = _HIGH_PUNCTUATION.sub(rf"{NO_BREAK_SPACE}\1", text)
        return str(regex.sub(_HIDDEN, lambda _: next(hidden), text))

    def _quote(self, text: str) -> str:
        """A quotation may begin or end in another sentence. One inside another stays as it is."""
        space = NO_BREAK_SPACE * self.spaces_punctuation
        depth = 0

        def respell(mark: regex.Match[str]) -> str:
            nonlocal depth
            if mark["opener"]:
                depth += 1
                return self.quotes[0] + space if depth == 1 else str(mark[0])
            is_inch = depth == 0 and text[mark.start() - 1].isdigit()
            depth = max(depth - 1, 0)
            return str(mark[0]) if depth or is_inch else space + self.quotes[1]

        return str(_QUOTATION_MARK.sub(respell, text))
