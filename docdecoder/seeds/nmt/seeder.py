"""An NMT model's beam as the seeds. What the user gave takes its place, and is scored by it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from docdecoder.core.cache import ResultCache
from docdecoder.core.progress import Progress, Stopwatch
from docdecoder.core.threads import loaded_once
from docdecoder.seeds.base import Seeder, SeederChoice, Seeds, SeedSettings, SeedTask
from docdecoder.seeds.given import given_hypotheses
from docdecoder.seeds.nmt.conversion import default_model
from docdecoder.seeds.nmt.engine import Engine, Output
from docdecoder.seeds.nmt.lattice import LatticeSearch, lattice
from docdecoder.seeds.nmt.model import NmtModel
from docdecoder.seeds.units import Hypothesis, Unit

_BEAM_BEFORE_LATTICE = 4  # Saunders et al. widen only the second pass


class NmtSeeder(Seeder):
    unused_features = ()
    takes_tokens = False
    works_in_background = True

    def __init__(self, choice: SeederChoice, cache: ResultCache) -> None:
        self.languages = "en", choice.language or ""
        self._choice = choice
        self._cache = cache

    def load(self) -> str:
        return self.rescorer.engine.name

    @loaded_once
    def rescorer(self) -> NmtModel:
        choice, language = self._choice, self.languages[1]
        name = default_model(language) if choice.name is None else choice.name
        engine = Engine(
            name, language, device=choice.device, threads=choice.threads, cache=self._cache
        )
        return NmtModel(engine, language)

    def seed(
        self, tasks: Sequence[SeedTask], settings: SeedSettings, progress: Progress, _: Stopwatch
    ) -> list[Seeds]:
        given = [
            [(unit, given_hypotheses(task, unit, self.languages[1])) for unit in task.units]
            for task in tasks
        ]
        units = list(chain.from_iterable(given))
        waiting = [unit.source for unit, own in units if not own]
        brought = [(unit.source, own[0].text) for unit, own in units if own and not unit.locked]
        beam = _BEAM_BEFORE_LATTICE if settings.lattice else settings.beam
        translated = iter(self.rescorer.translate(waiting, beam, progress))
        scores = iter(self.rescorer.scores(brought))

        def hypotheses(unit: Unit, own: list[Hypothesis]) -> list[Hypothesis]:
            # Another system's are put on this model's scale. All but the seed are scored later.
            score = next(scores) if own and not unit.locked else 0.0
            first = [replace(one, score=score, scored=rank == 0) for rank, one in enumerate(own)]
            first = first or next(translated)
            return self._second_pass(unit, first[0], settings) or first

        return [Seeds([hypotheses(*pair) for pair in pairs]) for pairs in given]

    def _second_pass(
        self, unit: Unit, first: Hypothesis, settings: SeedSettings
    ) -> list[Hypothesis]:
        if settings.lattice is None or unit.locked:
            return []
        model = self.rescorer
        mask = model.mask(unit.source)
        if not mask.has_words or not model.fits(mask):
            return []
        key = (mask.text, lattice(mask.hide(first.text), settings.lattice))
        (outputs,) = self._cache.compute(
            f"lattice {settings.beam} {self.languages[1]} {model.engine.identity}",
            [key],
            lambda _: [self._lattice_search.search(*key, settings.beam)],
        )
        return model.faithful(unit.source, mask, [Output(*output) for output in outputs])

    @loaded_once
    def _lattice_search(self) -> LatticeSearch:
        engine, choice = self.rescorer.engine, self._choice
        return LatticeSearch(
            engine.name, engine.family, device=choice.device, threads=choice.threads
        )
