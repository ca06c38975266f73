"""First hypotheses from an NMT model, an n-best list or a draft."""

from collections.abc import Sequence
from dataclasses import replace

from docdecoder.core.progress import Progress
from docdecoder.pipeline.passage import Passage, Unit
from docdecoder.pipeline.setup import Setup
from docdecoder.pipeline.tasks import Task
from docdecoder.seeds.given import draft_first, from_nbest, most_faithful, stand_in
from docdecoder.seeds.hypothesis import Hypothesis
from docdecoder.seeds.nmt.engine import Output
from docdecoder.seeds.nmt.lattice import lattice
from docdecoder.seeds.nmt.model import NmtModel
from docdecoder.seeds.source import Source


def seed_passages(
    setup: Setup, tasks: Sequence[Task], passages: Sequence[Passage], progress: Progress
) -> list[list[list[Hypothesis]]]:
    """For each passage and each of its units, the hypotheses with the seed first.

    `progress` hears of the share of the model's work that is done.
    """
    units = [
        (task, unit)
        for task, passage in zip(tasks, passages, strict=True)
        for unit in passage.units
    ]
    found = [given_hypotheses(task, unit, setup.language) for task, unit in units]
    if setup.model is None:
        found = [
            own or [stand_in(unit.source, is_draft=task.nbest is None)]
            for own, (task, unit) in zip(found, units, strict=True)
        ]
    else:
        found = _with_model(setup, setup.model, [unit for _, unit in units], found, progress)
    remaining = iter(found)
    return [[next(remaining) for _ in passage.units] for passage in passages]


def given_hypotheses(task: Task, unit: Unit, language: str) -> list[Hypothesis]:
    """What the user gave for a unit, which may be nothing."""
    if unit.locked:
        return [Hypothesis(unit.draft or unit.source.text)]
    given = from_nbest(unit.source, task.nbest[unit.segment]) if task.nbest else []
    given = [hypothesis for hypothesis in given if hypothesis.text.strip()]
    if unit.draft and unit.draft.strip():
        return draft_first(unit.source, unit.draft, given, language)
    return most_faithful(unit.source, given, language) if given else []


def _with_model(
    setup: Setup,
    model: NmtModel,
    units: Sequence[Unit],
    given: Sequence[list[Hypothesis]],
    progress: Progress,
) -> list[list[Hypothesis]]:
    method = setup.profile.method
    waiting = [unit.source for unit, own in zip(units, given, strict=True) if not own]
    translated = iter(model.translate(waiting, method.beam, progress))
    found = [
        _judged(model, unit, own) if own else next(translated)
        for unit, own in zip(units, given, strict=True)
    ]
    if not method.lattice:
        return found
    return [
        own if unit.locked else _second_pass(setup, model, unit.source, own[0]) or own
        for unit, own in zip(units, found, strict=True)
    ]


def _judged(model: NmtModel, unit: Unit, given: Sequence[Hypothesis]) -> list[Hypothesis]:
    """Another system's hypotheses on this model's scale. All but the seed are scored later."""
    score = 0.0 if unit.locked else model.score(unit.source, given[0].text)
    return [replace(h, score=score, scored=rank == 0) for rank, h in enumerate(given)]


def _second_pass(
    setup: Setup, model: NmtModel, source: Source, first: Hypothesis
) -> list[Hypothesis]:
    mask = model.mask(source)
    if not mask.has_words or not model.fits(mask):
        return []
    key = (mask.text, lattice(mask.hide(first.text), setup.target.morphology.other_genders))
    beam = setup.profile.method.beam
    (outputs,) = setup.cache.compute(
        f"lattice {beam} {setup.language} {model.engine.identity}",
        [key],
        lambda _: [setup.lattice_search.search(*key, beam)],
    )
    return model.faithful(source, mask, [Output(*output) for output in outputs])
