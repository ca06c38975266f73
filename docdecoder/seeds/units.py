"""What is translated at a time, and a translation of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from docdecoder.core.document import Span
from docdecoder.seeds.names import name_spans
from docdecoder.seeds.source import Source

UNTRANSLATED = "untranslated"


@dataclass(frozen=True)
class Unit:
    """What gets one hypothesis: a sentence, part of a long one, or several that a draft joins."""

    segment: int
    offset: int  # of its first character in the segment
    source: Source
    draft: str | None = None
    locked: bool = False
    space_before: str = " "  # between its translation and the one before, within a segment
    continues: bool = False  # it is not the first part of its sentence
    draft_offset: int = 0  # of its draft's first character in the segment's
    draft_protected: tuple[Span, ...] = ()

    @property
    def is_drafted(self) -> bool:
        """A draft that merely repeats the English is no translation, and no evidence of one."""
        return bool(self.draft) and self.draft != self.source.text

    @property
    def place_offset(self) -> int:
        """Places are given in the draft where there is one, and else in the source."""
        return self.draft_offset if self.draft else self.offset

    def allows(self, seed: str, text: str, language: str) -> bool:
        """Whether a text keeps all that the seed has kept of the source, and all protected text."""
        source = self.source
        texts = (source.text, source.protected), (self.draft or "", self.draft_protected)
        protected = (own[start:end] for own, spans in texts for start, end in spans)
        if self.locked or any(text.count(one) < seed.count(one) for one in protected):
            return False

        def losses(one: str) -> int:  # not of names, which a glossary may translate
            return len(source.losses(one, language)) - len(source.lost_names(one))

        return losses(text) <= losses(seed)


def with_names(units: Iterable[Unit]) -> tuple[Unit, ...]:
    """A document's units, each knowing what the whole document uses as a name."""
    units = tuple(units)
    names = name_spans([unit.source.sentence for unit in units])
    return tuple(
        replace(unit, source=replace(unit.source, kept=own))
        for unit, own in zip(units, names, strict=True)
    )


class Fault(NamedTuple):
    """Something wrong with a translation that no edit of ours can mend."""

    kind: str  # the feature of its finding
    span: Span  # of the English
    reason: str


@dataclass(frozen=True)
class Hypothesis:
    text: str
    score: float = 0.0  # by the seed's model, a natural log
    # (source characters, target characters), where the seed knows its own word alignment
    links: tuple[tuple[Span, Span], ...] | None = None
    scored: bool = True  # False if the model that judges has yet to give it a score
    faults: tuple[Fault, ...] = ()  # of one that wins only for want of a better


def copied(source: Source, text: str | None = None) -> Hypothesis:
    """What stands where no translation could be had: the English, or else `text`."""
    fault = Fault(UNTRANSLATED, source.span, "no usable translation could be had")
    return Hypothesis(source.text if text is None else text, faults=(fault,))
