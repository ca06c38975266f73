"""A language's quotation marks, spaces and thousands, for text that a model has written."""

from collections.abc import Collection
from dataclasses import dataclass

import regex

from docdecoder.core.document import apply_replacements
from docdecoder.core.numbers import NO_BREAK_SPACE, localize_numbers
from docdecoder.languages.forms import Replacement
from docdecoder.languages.quotations import QUOTE_STYLES, QuoteStyle, find_quotations, without_code

_HIDDEN = "\ua66e"  # a letter that no text has
_HIGH_PUNCTUATION = regex.compile(r"(?<=[\w)\]»%]) ?([?!;]+|:)(?=[\s»”)\]]|$)")
_UNIT = regex.compile(r"(?<=\d) ?([%€])(?!\w)")


@dataclass(frozen=True)
class Typography:
    quotes: tuple[str, ...] = ("english",)  # the styles that are right in it, the usual one first
    spaces_punctuation: bool = False  # before ? ! ; and :

    @property
    def styles(self) -> list[QuoteStyle]:
        return [QUOTE_STYLES[name] for name in self.quotes]

    def apply(self, text: str, language: str, source: str, verbatim: Collection[str]) -> str:
        kept = sorted({*verbatim, _HIDDEN}, key=len, reverse=True)
        pattern = regex.compile("|".join(map(regex.escape, kept)))
        hidden = iter(pattern.findall(text))
        text = self._quote(localize_numbers(pattern.sub(_HIDDEN, text), language, source), source)
        text = _UNIT.sub(rf"{NO_BREAK_SPACE}\1", text)
        if self.spaces_punctuation:
            text = _HIGH_PUNCTUATION.sub(rf"{NO_BREAK_SPACE}\1", text)
        return str(regex.sub(_HIDDEN, lambda _: next(hidden), text))

    def _quote(self, text: str, source: str) -> str:
        """As far as one sentence shows. The `quotes` feature sees to the rest."""
        style, english = self.styles[0], find_quotations([source], [0])
        edit = (
            Replacement(mark.start, mark.end, style.at_depth(quotation.depth)[side])
            for quotation in find_quotations([without_code(text, ())], [0], english)
            for side, mark in quotation.marks
        )
        return apply_replacements(text, edit)
