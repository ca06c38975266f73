"""Hypotheses that the user brings: n-best lists and drafts."""

import re
from collections.abc import Sequence
from dataclasses import replace

from docdecoder.core.cache import ResultCache
from docdecoder.core.document import Span
from docdecoder.formats.side.nbest import NbestEntry
from docdecoder.seeds.base import Seeder, SeederChoice, Seeds, SeedTask
from docdecoder.seeds.guards import Guards
from docdecoder.seeds.source import Source
from docdecoder.seeds.units import Hypothesis, Unit, copied


class GivenSeeder(Seeder):
    def __init__(self, choice: SeederChoice, cache: ResultCache) -> None:
        self.languages = "en", choice.language or ""

    def seed(self, tasks: Sequence[SeedTask], *_: object) -> list[Seeds]:
        return [Seeds([self._hypotheses(task, unit) for unit in task.units]) for task in tasks]

    def _hypotheses(self, task: SeedTask, unit: Unit) -> list[Hypothesis]:
        """With no translation and no model to make one, a draft gains nothing."""
        if given := given_hypotheses(task, unit, self.languages[1]):
            return given
        return [copied(unit.source, "" if task.nbest is None else None)]


def given_hypotheses(task: SeedTask, unit: Unit, language: str) -> list[Hypothesis]:
    """What the user gave for a unit, which may be nothing."""
    if unit.locked:
        return [Hypothesis(unit.draft or unit.source.text)]
    given = from_nbest(unit.source, task.nbest[unit.segment]) if task.nbest else []
    given = [hypothesis for hypothesis in given if hypothesis.text.strip()]
    if unit.draft and unit.draft.strip():
        return draft_first(unit.source, unit.draft, given, language)
    return most_faithful(unit.source, given, language) if given else []


def token_spans(text: str) -> list[Span]:
    return [Span(*match.span()) for match in re.finditer(r"\S+", text)]


def from_nbest(source: Source, entries: Sequence[NbestEntry]) -> list[Hypothesis]:
    """The distinct entries, best first."""
    distinct: dict[str, Hypothesis] = {}
    for entry in sorted(entries, key=lambda entry: -entry.score):
        if entry.text not in distinct:
            distinct[entry.text] = Hypothesis(entry.text, entry.score, _links(source, entry))
    return list(distinct.values())


def _links(source: Source, entry: NbestEntry) -> tuple[tuple[Span, Span], ...] | None:
    """The file's links, unless they count other tokens than the input has."""
    sources, targets = token_spans(source.text), token_spans(entry.text)
    if not entry.links or any(s >= len(sources) or t >= len(targets) for s, t in entry.links):
        return None
    return tuple((sources[s], targets[t]) for s, t in entry.links)


def draft_first(
    source: Source, draft: str, others: Sequence[Hypothesis], language: str
) -> list[Hypothesis]:
    """A draft as it stands, level with the best of the others, and those that lose no more."""
    if not others:
        return [Hypothesis(draft)]
    lost = len(source.losses(draft, language))
    rivals = (h for h in others if h.text != draft and len(source.losses(h.text, language)) <= lost)
    return [Hypothesis(draft, others[0].score), *rivals]


def most_faithful(
    source: Source, hypotheses: Sequence[Hypothesis], language: str
) -> list[Hypothesis]:
    """Those with the fewest losses and faults. Addresses and the like that they lack are added."""
    examined = [replace(h, faults=Guards(source, h.text, language).faults) for h in hypotheses]
    costs = [(len(source.losses(h.text, language)), len(h.faults)) for h in examined]
    least = min(costs)
    kept = [h for h, cost in zip(examined, costs, strict=True) if cost == least]
    return [replace(h, text=" ".join([h.text, *source.lost_verbatim(h.text)])) for h in kept]
