"""Translating and rescoring with an NMT model, with nothing lost on the way."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from docdecoder.core.progress import Progress
from docdecoder.seeds.cutting import fit_ends, halve, match_case
from docdecoder.seeds.guards import Guards, has_likely_length, runs_on, soundest
from docdecoder.seeds.nmt.engine import MAX_PIECES, Engine, Output
from docdecoder.seeds.nmt.families import UNKNOWN
from docdecoder.seeds.nmt.masking import Mask, Wording
from docdecoder.seeds.nmt.spelling import Speller
from docdecoder.seeds.plain_english import SIGN_FOLDS
from docdecoder.seeds.rescoring import Rescored, Rescorer, RescoringQuery
from docdecoder.seeds.source import Source
from docdecoder.seeds.units import Fault, Hypothesis, copied

_SHORTEST_TO_HALVE = 6  # words
# In words. What a longer sentence loses is usually its end, which only halving brings back.
_LONGEST_TO_REWORD = {Wording.STRICT: 40, Wording.OPEN: 15, Wording.QUOTED: 15}


class _Attempt(NamedTuple):
    """The hypotheses from one way of asking, and the guards' view of the best."""

    hypotheses: list[Hypothesis]
    guards: Guards | None = None  # None without hypotheses

    @property
    def is_sound(self) -> bool:
        return bool(self.guards and not self.guards.faults and not self.guards.is_doubtful)

    def or_better(self, other: "_Attempt") -> "_Attempt":
        if self.guards is None:
            return other
        return other if other.guards and self.guards.yields_to(other.guards) else self


class NmtModel(Rescorer):
    """Scores are log probabilities per piece, as the beam ranks them, times the seed's pieces."""

    def __init__(self, engine: Engine, language: str) -> None:
        self.engine = engine
        self._language = language
        source, target = engine.family.source_subwords, engine.family.target_subwords
        self._knows = lru_cache(4096)(lambda text: UNKNOWN not in source.encode(text))
        self._speller = Speller(language, lambda text: UNKNOWN not in target.encode(text))
        folds = {**SIGN_FOLDS, "«": '"', "»": '"'}
        self._unwritten_signs = str.maketrans(
            {sign: plain for sign, plain in folds.items() if UNKNOWN in target.encode(sign)}
        )

    def mask(self, source: Source, wording: Wording = Wording.PLAIN) -> Mask:
        return Mask(source, self._knows, wording)

    def translate(
        self, sources: Sequence[Source], beam: int, progress: Progress | None = None
    ) -> list[list[Hypothesis]]:
        """At least one hypothesis for each source, best first. Any fault is noted in them.

        What fails the guards is put in other words, then translated in halves.
        """
        best = self._attempt(sources, list(map(self.mask, sources)), beam, progress)
        for wording in _LONGEST_TO_REWORD:
            masks = {
                at: mask
                for at, source in enumerate(sources)
                if (mask := self._reworded(source, best[at], wording))
            }
            again = self._attempt([sources[at] for at in masks], list(masks.values()), beam)
            for at, attempt in zip(masks, again, strict=True):
                best[at] = best[at].or_better(attempt)
        failed = [at for at, attempt in enumerate(best) if not attempt.is_sound]
        for at, attempt in self._in_halves({at: sources[at] for at in failed}, beam).items():
            best[at] = best[at].or_better(attempt)
        return [
            attempt.hypotheses or [self._patched(source, beam)]
            for source, attempt in zip(sources, best, strict=True)
        ]

    def scores(self, pairs: Sequence[tuple[Source, str]]) -> list[float]:
        outputs = self.engine.score([self._as_seen(*pair) for pair in pairs])
        return [output.log_probability if output else 0.0 for output in outputs]

    def rescore(self, questions: Sequence[RescoringQuery]) -> list[Rescored | None]:
        groups = [self._pairs(question) for question in questions]
        scored = iter(self.engine.score([pair for group in groups for pair in group]))
        return [
            _verdict(question.seed, [next(scored) for _ in group])
            for question, group in zip(questions, groups, strict=True)
        ]

    def _as_seen(self, source: Source, translation: str) -> tuple[str, str]:
        mask = self.mask(source)
        return mask.text, mask.hide(translation).translate(self._unwritten_signs)

    def _pairs(self, question: RescoringQuery) -> list[tuple[str, str]]:
        """The seed and the text, alone and then after the sentence before."""
        # The seed is scored again because the beam's int8 arithmetic differs a little.
        alone = [self._as_seen(question.source, one) for one in (question.seed.text, question.text)]
        if question.before is None:
            return alone
        before, prefix = self._as_seen(*question.before)
        return alone + [(f"{before} {own}", f"{prefix} {text}") for own, text in alone]

    def _reworded(self, source: Source, best: _Attempt, wording: Wording) -> Mask | None:
        """Hiding more is of no use to a sentence that is merely doubtful."""
        is_useless = wording is Wording.STRICT and best.guards and not best.guards.faults
        if best.is_sound or is_useless or len(source.sentence.words) > _LONGEST_TO_REWORD[wording]:
            return None
        mask = self.mask(source, wording)
        return None if mask.text == self.mask(source).text else mask

    def _attempt(
        self,
        sources: Sequence[Source],
        masks: Sequence[Mask],
        beam: int,
        progress: Progress | None = None,
    ) -> list[_Attempt]:
        texts = [mask.text for mask in masks if mask.has_words and self.fits(mask)]
        outputs = dict(zip(texts, self.engine.translate(texts, beam, progress), strict=True))
        return [
            self._sift(source, mask, outputs.get(mask.text, []))
            if mask.has_words
            else self._as_it_is(source)
            for source, mask in zip(sources, masks, strict=True)
        ]

    def _as_it_is(self, source: Source) -> _Attempt:
        text = source.typeset(source.text, self._language)
        return _Attempt([Hypothesis(text)], Guards(source, text, self._language))

    def fits(self, mask: Mask) -> bool:
        return len(self.engine.family.source_pieces(mask.text)) <= MAX_PIECES // 2

    def faithful(self, source: Source, mask: Mask, outputs: Sequence[Output]) -> list[Hypothesis]:
        """Those of the model's outputs that may win, unmasked and without repeats."""
        return self._sift(source, mask, outputs).hypotheses

    def _sift(self, source: Source, mask: Mask, outputs: Sequence[Output]) -> _Attempt:
        kept: dict[str, Output] = {}
        for output in outputs:
            if output.finished and has_likely_length(mask.text, output.text):
                text = self._unmask(source, mask, output.text)
                intact = not mask.lost(output.text) and not mask.repeats(output.text)
                if intact and not source.losses(text, self._language):
                    kept.setdefault(text, output)
        examined = [Guards(source, text, self._language) for text in kept]
        sound = [examined[place] for place in soundest(examined)]
        if not sound:
            return _Attempt([])
        pieces = kept[sound[0].text].pieces
        hypotheses = [
            Hypothesis(one.text, _on_scale(kept[one.text], pieces), faults=one.faults)
            for one in sound
        ]
        return _Attempt(hypotheses, sound[0])

    def _unmask(self, source: Source, mask: Mask, output: str) -> str:
        text = fit_ends(source.text, mask.restore(self._speller.mend(output)))
        return source.typeset(text, self._language)

    def _in_halves(self, sources: dict[int, Source], beam: int) -> dict[int, _Attempt]:
        halved = {
            at: [half for _, half in halves]
            for at, source in sources.items()
            if len(source.sentence.words) >= _SHORTEST_TO_HALVE and (halves := halve(source))
        }
        if not halved:
            return {}
        parts = iter(self.translate([half for two in halved.values() for half in two], beam))
        attempts = {}
        for at, (_, second) in halved.items():
            (left, *_), (right, *_) = next(parts), next(parts)
            text = f"{left.text} {match_case(second.text, right.text, self._language)}"
            guards = Guards(sources[at], text, self._language)
            whole = (one._replace(span=sources[at].span) for one in (*left.faults, *right.faults))
            joined = Hypothesis(text, left.score + right.score, faults=guards.faults or (*whole,))
            attempts[at] = _Attempt([joined], guards)
        return attempts

    def _patched(self, source: Source, beam: int) -> Hypothesis:
        """The last resort: what the model drops is appended."""
        mask = self.mask(source)
        outputs = self.engine.translate([mask.text], beam)[0] if self.fits(mask) else []
        for output in outputs:
            usable = output.finished and any(map(str.isalnum, output.text))
            if usable and not mask.repeats(output.text) and not runs_on(mask.text, output.text):
                text = self._unmask(source, mask, output.text)
                lost = [*mask.lost(output.text), *source.losses(text, self._language)]
                fault = Fault("omission", source.span, "the model drops a part of this")
                patched = " ".join([text, *dict.fromkeys(lost)])
                return Hypothesis(patched, output.log_probability, faults=(fault,))
        return copied(source)


def _verdict(seed: Hypothesis, outputs: Sequence[Output | None]) -> Rescored | None:
    old, new, *together = outputs
    if old is None or new is None:
        return None
    score = seed.score + _on_scale(new, old.pieces) - old.log_probability
    old_together, new_together = together or (None, None)
    if old_together is None or new_together is None:
        return Rescored(score, 0.0)
    lead = new.log_probability - old.log_probability
    return Rescored(score, new_together.log_probability - old_together.log_probability - lead)


def _on_scale(output: Output, pieces: int) -> float:
    return output.log_probability / output.pieces * pieces
