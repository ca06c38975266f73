"""The `quotes` feature: one style of quotation marks for the document, and every pair whole."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import regex

from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Span
from docdecoder.features.consistency.lost_marks import MarkPlacer
from docdecoder.features.context import Feature, FeatureContext, Translations
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Replacement
from docdecoder.languages.quotations import (
    QUOTE_STYLES,
    Mark,
    Marks,
    Quotation,
    QuoteStyle,
    find_quotations,
    without_code,
)
from docdecoder.seeds.source import verbatim_spans

_SURE, _DOUBTFUL = 0.97, 0.5
_MOSTLY = 0.75  # of a document's quotations; a commoner second style may have a meaning
_STRAIGHT, _ENGLISH = QUOTE_STYLES["straight"], QUOTE_STYLES["english"]


def _english_quotations(context: FeatureContext) -> list[Quotation]:
    texts = [without_code(unit.source.text, unit.source.verbatim) for unit in context.units]
    return find_quotations(texts, [unit.segment for unit in context.units])


def _matches(quotation: Quotation, marks: Marks) -> int:
    """How many of a quotation's marks are these. Only guillemets differ by having a space."""

    def shape(text: str) -> tuple[str, bool]:
        return text.strip(), len(text) > 1 and text.strip() in "«»‹›"

    return sum(shape(mark.text) == shape(marks[side]) for side, mark in quotation.marks)


def _has(quotation: Quotation, pairs: Iterable[Marks]) -> bool:
    return any(_matches(quotation, marks) == len(quotation.marks) for marks in pairs)


class _Quotations:
    """Those of the current translation."""

    def __init__(self, context: FeatureContext, translations: Translations) -> None:
        self._context, units = context, context.units
        self._texts = [translations.text(index) for index in range(len(units))]
        self._english = context.once(_english_quotations)
        self._own_styles = context.target.typography.styles
        hidden = [without_code(text, self._verbatim(at)) for at, text in enumerate(self._texts)]
        self._found = find_quotations(hidden, [unit.segment for unit in units], self._english)
        # A lone mark with no quotation in the English may be a ditto mark, or stand for seconds.
        quoting = {mark.sentence for one in self._english for _, mark in one.marks}
        sound = [one for one in self._found if one.is_whole or one.first.sentence in quoting]
        self._all = [one for one in sound if not units[one.first.sentence].locked]
        # In these sentences a quotation may lie inside one whose marks are missing.
        self._unsure = {one.first.sentence for one in self._english if one.depth}
        self._unsure |= {one.first.sentence for one in self._found if not one.is_whole}
        outer = [one for one in sound if one.depth == 0]
        self._voters = [one for one in outer if self._is_drafted(one)] or outer
        self._votes = Counter(filter(None, map(self._style_of, self._voters)))

    def repairs(self) -> Iterator[Repair]:
        if stated := QUOTE_STYLES.get(self._context.quotes):
            reason = f"You asked for the quotation marks {_shown(stated)}"
            asked = self._restyled(self._all, stated, "quotes", _SURE, reason)
            yield from (replace(one, stated=True) for one in asked)
        else:
            yield from self._style_repairs()
        yield from self._lost_marks(stated or self._style)

    @cached_property
    def _style(self) -> QuoteStyle:
        """The commonest, with the spaces that the document has in it."""
        style = self._commonest([*self._own_styles, *self._votes])
        spelt = Counter(mark.text for one in self._voters for _, mark in one.marks)
        spaces = (text.strip("«»") for text, _ in spelt.most_common() if text.strip() in "«»")
        space = next((one for one in spaces if len(one) == 1), None)
        opener, closer = style.outer
        if space and len(opener) > 1:
            return style._replace(outer=(opener[0] + space, space + closer[-1]))
        return style

    def _commonest(self, styles: Sequence[QuoteStyle]) -> QuoteStyle:
        return max(styles, key=self._votes.__getitem__)

    def _style_repairs(self) -> Iterator[Repair]:
        style, usual = self._style, self._commonest(self._own_styles)
        is_usual = max(self._votes.values(), default=0) == self._votes[usual]
        is_settled = max(self._votes.values(), default=0) >= _MOSTLY * self._votes.total()
        sure, doubtful = [], []
        for one in (one for one in self._all if not self._fits(one, style)):
            is_right = self._is_drafted(one) and any(self._fits(one, s) for s in self._own_styles)
            is_mixed = not _has(one, (marks for s in QUOTE_STYLES.values() for marks in s))
            if is_mixed or (is_usual and is_settled) or (not is_right and (is_usual or is_settled)):
                sure.append(one)
            elif is_usual:
                doubtful.append(one)
        reason = f"This document's quotation marks are {_shown(style)}"
        yield from self._restyled(sure, style, "quotes", _SURE, reason)
        reason = f"Most of this document's quotation marks are {_shown(style)}"
        yield from self._restyled(doubtful, style, "second quotes", _DOUBTFUL, reason)
        if not is_usual:
            rest = [one for one in self._all if not self._fits(one, usual) and one not in sure]
            reason = f"The usual quotation marks in {self._context.target.name} are {_shown(usual)}"
            # Marks that are the same throughout may be a house style.
            for repair in self._restyled(rest, usual, "usual quotes", _DOUBTFUL, reason):
                yield replace(repair, advisory=not self._votes[usual])

    def _style_of(self, quotation: Quotation) -> QuoteStyle | None:
        """A mixed pair has that of its typographic mark. Such single marks show none."""
        if quotation.is_single:
            return _STRAIGHT if _has(quotation, [_STRAIGHT.inner]) else None
        styles = [*self._own_styles, *QUOTE_STYLES.values()]
        return max(styles, key=lambda style: _matches(quotation, style.outer))

    def _fits(self, quotation: Quotation, style: QuoteStyle) -> bool:
        if not self._is_drafted(quotation) and style.outer != _STRAIGHT.outer:
            return _has(quotation, [style.at_depth(quotation.depth)])
        if quotation.depth == 0 and not quotation.is_single:
            is_unsure = quotation.is_whole and quotation.first.sentence in self._unsure
            return _has(quotation, style if is_unsure else [style.outer])
        # People's habits for inner marks vary, and only guillemets are repeated inside themselves.
        inner = [one.inner for one in (style, *self._own_styles)]
        if style.outer[0].startswith(("«", '"')):
            inner += [style.outer, *_ENGLISH]
        return _has(quotation, [*inner, style.outer] if quotation.depth > 1 else inner)

    def _restyled(
        self, quotations: Sequence[Quotation], style: QuoteStyle, kind: str, p: float, reason: str
    ) -> Iterator[Repair]:
        is_exact = self._context.quotes in QUOTE_STYLES
        for one in quotations:
            is_apart = one.is_single and self._is_drafted(one) and not _has(one, [_STRAIGHT.inner])
            marks = style.inner if is_apart and one.depth == 0 else style.at_depth(one.depth)
            for side, mark in one.marks:
                alone = Quotation(None, mark) if side else Quotation(mark, None)
                if mark.text != marks[side] and (is_exact or not _has(alone, [marks])):
                    repair = _repair(mark._replace(text=marks[side]), kind, p, reason)
                    yield replace(repair, decision=kind)

    def _lost_marks(self, style: QuoteStyle) -> Iterator[Repair]:
        units = self._context.units
        ends = [(self._texts[m.sentence], m) for one in self._found if (m := one.closer)]
        inside = any(text[: mark.start].endswith(".") for text, mark in ends)
        outside = any(text.startswith(".", mark.end) for text, mark in ends)
        sources = [unit.source.text for unit in units]
        placer = MarkPlacer(sources, self._texts, self._context.language, inside or not outside)
        whole = Counter(
            (s, m.sentence) for one in self._found if one.is_whole for s, m in one.marks
        )
        for lone in (one for one in self._found if not one.is_whole):
            ((side, mark),) = lone.marks
            english = self._counterparts(side, mark.sentence)
            if units[mark.sentence].locked or not all(one.is_whole for one in english):
                continue
            reason = f"This quotation is never {'opened' if side else 'closed'}"
            kind = "unopened quote" if side else "unclosed quote"
            if len(english) > whole[side, mark.sentence] and (place := placer.place(lone, english)):
                sentence, at, is_clear = place
                partner = Mark(sentence, at, at, style.at_depth(lone.depth)[1 - side])
                p = _SURE if is_clear or not self._is_drafted(lone) else _DOUBTFUL
                yield _repair(partner, kind, p, reason)
            else:
                suspect = (Span(mark.start, mark.end),)
                yield replace(_repair(mark, kind, _DOUBTFUL, reason), ready=(), suspect=suspect)

    def _counterparts(self, side: int, sentence: int) -> list[Quotation]:
        """The English quotations with such a mark in a sentence, or else those around it."""
        own = [
            one for one in self._english if (mark := one.side(side)) and mark.sentence == sentence
        ]
        earlier = [one for one in self._english if one.first.sentence < sentence][-1:]
        running_on = [one for one in earlier if one.opener and not one.closer]
        return own or [one for one in self._english if one.is_around((sentence, 0))] or running_on

    def _is_drafted(self, quotation: Quotation) -> bool:
        return bool(self._context.units[quotation.first.sentence].draft)

    def _verbatim(self, index: int) -> list[Span]:
        """Protected text is found again by its spelling, as edits may have moved it."""
        unit, text = self._context.units[index], self._texts[index]
        own = (unit.source.text, unit.source.protected), (unit.draft or "", unit.draft_protected)
        kept = {whole[start:end] for whole, spans in own for start, end in spans}
        found = (one for item in kept for one in regex.finditer(regex.escape(item), text))
        return verbatim_spans(text, (Span(*one.span()) for one in found))


def _repair(new: Mark, kind: str, probability: float, reason: str) -> Repair:
    return Repair(
        WordRef(new.sentence, 0),
        kind=kind,
        ready=[(Replacement(*new[1:]),)],
        probability=probability,
        reason=reason,
        judged="not",
        stated=True,  # a translator's skill with words is no argument for a stray mark
    )


def _shown(style: QuoteStyle) -> str:
    return "…".join(style.outer)


def _wishes(context: FeatureContext, translations: Translations) -> Iterable[Repair]:
    return () if context.quotes == "keep" else _Quotations(context, translations).repairs()


QUOTES = Feature("quotes", "quotation marks are paired, and in one style", lambda _: (), _wishes)
