"""The `quotes` feature: one style of quotation marks for the document, and every pair whole."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

import regex

from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Span
from docdecoder.features.consistency.lost_marks import MarkPlacer, Place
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
_PROJECT_SHARE = 3  # the rest of a work counts as so many times the document
_BESIDE_A_MARK = regex.compile(r"""[\s.,!?…]*["“”„«»](?!\w)|["“„«]|(?<=["“”„«»][\s.,!?…¿¡]*)""")
_STRAIGHT, _ENGLISH = QUOTE_STYLES["straight"], QUOTE_STYLES["english"]


def _english_quotations(context: FeatureContext) -> list[Quotation]:
    texts = [without_code(unit.source.text, unit.source.verbatim) for unit in context.units]
    return find_quotations(texts, [unit.segment for unit in context.units])


def _code_hider(context: FeatureContext) -> Callable[[int, str], str]:
    """Protected text is found again by its spelling, as edits may have moved it."""

    @cache
    def hide(index: int, text: str) -> str:
        unit = context.units[index]
        own = (unit.source.text, unit.source.protected), (unit.draft or "", unit.draft_protected)
        kept = {whole[start:end] for whole, spans in own for start, end in spans}
        found = (one for item in kept for one in regex.finditer(regex.escape(item), text))
        return without_code(text, verbatim_spans(text, (Span(*one.span()) for one in found)))

    return hide


def _matches(quotation: Quotation, marks: Marks) -> int:
    """How many of a quotation's marks are these. Only guillemets differ by having a space."""

    def shape(text: str) -> tuple[str, bool]:
        return text.strip(), len(text) > 1 and text.strip() in "«»‹›"

    return sum(shape(mark.text) == shape(marks[side]) for side, mark in quotation.marks)


def _has(quotation: Quotation, pairs: Iterable[Marks]) -> bool:
    return any(_matches(quotation, marks) == len(quotation.marks) for marks in pairs)


class Quotations:
    """Those of the current translation."""

    def __init__(self, context: FeatureContext, translations: Translations) -> None:
        self._context, self._translations, units = context, translations, context.units
        self._texts = [translations.text(index) for index in range(len(units))]
        self._english = context.once(_english_quotations)
        # The style of the rest of the work, if a project has found one, comes before the usual.
        found = context.project.quotes.found and QUOTE_STYLES.get(context.project.quotes.style)
        self._own_styles = [*([found] if found else []), *context.target.typography.styles]
        hidden = list(map(context.once(_code_hider), range(len(units)), self._texts))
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
        self.own_votes = Counter(filter(None, map(self._style_of, self._voters)))
        self._votes = self.own_votes.copy()
        if found:
            self._votes[found] += _PROJECT_SHARE * max(self.own_votes.total(), 1)

    def repairs(self) -> Iterator[Repair]:
        if stated := QUOTE_STYLES.get(self._context.quotes):
            reason = f"You asked for the quotation marks {_shown(stated)}"
            asked = self._restyled(self._all, stated, "quotes", _SURE, reason)
            yield from (replace(one, stated=True) for one in asked)
        elif self._context.quotes != "keep":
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
                    spaces = ", with their spaces" * (mark.text.strip() == marks[side].strip())
                    repair = _repair(mark._replace(text=marks[side]), kind, p, reason + spaces)
                    yield replace(repair, decision=kind)

    def _lost_marks(self, style: QuoteStyle) -> Iterator[Repair]:
        for lone, english in self.lone_marks():
            ((side, mark),) = lone.marks
            reason = f"This quotation is never {'opened' if side else 'closed'}"
            kind = "unopened quote" if side else "unclosed quote"
            place = self.placer.place(lone, english)
            if place and not self._is_misspaced(lone, place):
                partner = Mark(*place[:2], place.offset, style.at_depth(lone.depth)[1 - side])
                yield _repair(partner, kind, self._certainty(lone, english, place), reason)
            else:
                suspect = (Span(mark.start, mark.end),)
                yield replace(_repair(mark, kind, _DOUBTFUL, reason), ready=(), suspect=suspect)

    def lone_marks(self) -> Iterator[tuple[Quotation, list[Quotation]]]:
        """Each with the English quotations that it may belong to."""
        for lone in (one for one in self._found if not one.is_whole):
            ((side, mark),) = lone.marks
            english = self._counterparts(side, mark.sentence)
            is_kept = self._context.quotes == "keep" and self._is_drafted(lone)
            is_fixed = is_kept or self._context.units[mark.sentence].locked
            if not is_fixed and all(one.is_whole for one in english):
                yield lone, english

    @cached_property
    def placer(self) -> MarkPlacer:
        ends = [(self._texts[m.sentence], m) for one in self._found if (m := one.closer)]
        inside = any(text[: mark.start].endswith(".") for text, mark in ends)
        outside = any(text.startswith(".", mark.end) for text, mark in ends)
        return MarkPlacer(self._context, self._translations, self._found, inside or not outside)

    def _is_misspaced(self, lone: Quotation, place: Place) -> bool:
        """A space on the wrong side of a mark makes two lone ones of a pair: "so "it is."""
        others = (one for one in self._found if not one.is_whole and one is not lone)
        return any(one.first.sentence == lone.first.sentence for one in others) or bool(
            _BESIDE_A_MARK.match(self._texts[place.sentence], place.offset)
            and self._is_drafted(lone)
        )

    def _certainty(self, lone: Quotation, english: Sequence[Quotation], place: Place) -> float:
        if not self._is_drafted(lone):
            return _SURE
        if self.placer.is_called_for(lone, english):  # then even a word off is better than none
            return _DOUBTFUL + (_SURE - _DOUBTFUL) * place.probability
        # A straight or closing mark that the English does not call for may be one too many.
        may_be_stray = lone.closer or lone.first.text.strip() == '"'
        return _DOUBTFUL if may_be_stray else max(_DOUBTFUL, _SURE * place.probability)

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


def style_votes(context: FeatureContext, translations: Translations) -> Counter[str]:
    """How many of a translation's outer quotations have each style, by its name."""
    names = {style: name for name, style in QUOTE_STYLES.items()}
    votes = Quotations(context, translations).own_votes
    return Counter({names[style]: count for style, count in votes.items()})


def _wishes(context: FeatureContext, translations: Translations) -> Iterable[Repair]:
    return Quotations(context, translations).repairs() if context.quotes else ()


QUOTES = Feature("quotes", "quotation marks are paired, and in one style", lambda _: (), _wishes)
