"""Translating and rescoring with an NMT model, with nothing lost on the way."""

import logging
from collections.abc import Sequence
from functools import lru_cache

from docdecoder.core.errors import ModelError
from docdecoder.core.progress import Progress
from docdecoder.languages.registry import language_of
from docdecoder.seeds.cutting import fit_ends, halve, match_case
from docdecoder.seeds.nmt.conversion import converted_folder
from docdecoder.seeds.nmt.engine import MAX_PIECES, Engine, Output
from docdecoder.seeds.nmt.families import UNKNOWN
from docdecoder.seeds.nmt.masking import Mask
from docdecoder.seeds.nmt.spelling import Speller
from docdecoder.seeds.rescoring import Question, Verdict
from docdecoder.seeds.source import Source
from docdecoder.seeds.units import Hypothesis

_log = logging.getLogger(__name__)

# A translation's length in characters, against its source's. Outside these bounds the model has
# dropped a clause or is repeating itself. Short sentences vary too much to tell.
_LENGTH_RATIOS = (0.6, 2.2)
_LENGTH_SLACK = 20
_SHORTEST_TO_HALVE = 6  # words
_LONGEST_TO_MASK = 40  # words; what a longer sentence loses is usually its end


def default_model(language: str) -> str:
    """The first of the language's models that can be had."""
    name, *fallbacks = language_of(language).nmt_models
    try:
        converted_folder(name)
    except ModelError:
        if not fallbacks:
            raise
        _log.warning("%s cannot be downloaded; using %s instead", name, fallbacks[0])
        return fallbacks[0]
    return name


class NmtModel:
    """Scores are log probabilities per piece, as the beam ranks them, times the seed's pieces."""

    def __init__(self, engine: Engine, language: str) -> None:
        self.engine = engine
        self._language = language
        source, target = engine.family.source_subwords, engine.family.target_subwords
        self._knows = lru_cache(4096)(lambda text: UNKNOWN not in source.encode(text))
        self._speller = Speller(language, lambda text: UNKNOWN not in target.encode(text))

    def mask(self, source: Source, *, strict: bool = False) -> Mask:
        return Mask(source, self._knows, strict=strict)

    def translate(
        self, sources: Sequence[Source], beam: int, progress: Progress | None = None
    ) -> list[list[Hypothesis]]:
        """At least one hypothesis for each source, best first. None of them loses anything."""
        found = self._attempt(sources, beam, strict=False, progress=progress)
        for index, source in enumerate(sources):
            if not found[index]:
                found[index] = self._rescue(source, beam)
        return found

    def score(self, source: Source, text: str) -> float:
        mask = self.mask(source)
        (output,) = self.engine.score([(mask.text, mask.hide(text))])
        return output.log_probability if output else 0.0

    def rescore(self, questions: Sequence[Question]) -> list[Verdict | None]:
        groups = [self._pairs(question) for question in questions]
        scored = iter(self.engine.score([pair for group in groups for pair in group]))
        return [
            _verdict(question.seed, [next(scored) for _ in group])
            for question, group in zip(questions, groups, strict=True)
        ]

    def _pairs(self, question: Question) -> list[tuple[str, str]]:
        """The seed and the text, alone and then after the sentence before."""
        mask = self.mask(question.source)
        # The seed is scored again because the beam's int8 arithmetic differs a little.
        alone = [(mask.text, mask.hide(text)) for text in (question.seed.text, question.text)]
        if question.before is None:
            return alone
        source, translation = question.before
        before = self.mask(source)
        prefix = before.hide(translation)
        return alone + [(f"{before.text} {own}", f"{prefix} {text}") for own, text in alone]

    def _attempt(
        self,
        sources: Sequence[Source],
        beam: int,
        *,
        strict: bool,
        progress: Progress | None = None,
    ) -> list[list[Hypothesis]]:
        """The hypotheses that lose nothing, which may be none."""
        masks = [self.mask(source, strict=strict) for source in sources]
        texts = [mask.text for mask in masks if mask.has_words and self.fits(mask)]
        outputs = dict(zip(texts, self.engine.translate(texts, beam, progress), strict=True))
        return [
            self.faithful(source, mask, outputs.get(mask.text, []))
            if mask.has_words
            else [Hypothesis(source.text)]
            for source, mask in zip(sources, masks, strict=True)
        ]

    def fits(self, mask: Mask) -> bool:
        return len(self.engine.family.source_pieces(mask.text)) <= MAX_PIECES // 2

    def faithful(self, source: Source, mask: Mask, outputs: Sequence[Output]) -> list[Hypothesis]:
        """Those of the model's outputs that lose nothing, unmasked and without repeats."""
        kept: dict[str, Output] = {}
        for output in outputs:
            if output.finished and _has_likely_length(mask.text, output.text):
                text = self._unmask(source, mask, output.text)
                intact = not mask.lost(output.text) and not mask.repeats(output.text)
                if intact and not source.losses(text, self._language):
                    kept.setdefault(text, output)
        if len(kept) > 1 and source.text in kept and _is_english(source.text):
            del kept[source.text]  # a copy is no translation
        pieces = next((output.pieces for output in kept.values()), 0)
        return [Hypothesis(text, _on_scale(output, pieces)) for text, output in kept.items()]

    def _unmask(self, source: Source, mask: Mask, output: str) -> str:
        return fit_ends(source.text, mask.restore(self._speller.mend(output)))

    def _rescue(self, source: Source, beam: int) -> list[Hypothesis]:
        """Try again with more hidden, then in halves, and at last append what is still missing."""
        is_short = len(source.sentence.words) <= _LONGEST_TO_MASK
        if is_short and self.mask(source, strict=True).text != self.mask(source).text:
            (found,) = self._attempt([source], beam, strict=True)
            if found:
                return found
        halves = halve(source) if len(source.sentence.words) >= _SHORTEST_TO_HALVE else None
        if halves:
            first, second = self.translate([half for _, half in halves], beam)
            text = (
                f"{first[0].text} {match_case(halves[1][1].text, second[0].text, self._language)}"
            )
        else:
            text = self._patched(source, beam)
        return [Hypothesis(text, self.score(source, text))]

    def _patched(self, source: Source, beam: int) -> str:
        mask = self.mask(source)
        outputs = self.engine.translate([mask.text], beam)[0] if self.fits(mask) else []
        for output in outputs:
            usable = output.finished and any(map(str.isalnum, output.text))
            if usable and not mask.repeats(output.text) and not _runs_on(mask.text, output.text):
                text = self._unmask(source, mask, output.text)
                lost = [*mask.lost(output.text), *source.losses(text, self._language)]
                return " ".join([text, *dict.fromkeys(lost)])
        _log.warning("the model gave no usable translation, so this is copied: %.80s", source.text)
        return source.text


def _verdict(seed: Hypothesis, outputs: Sequence[Output | None]) -> Verdict | None:
    old, new, *together = outputs
    if old is None or new is None:
        return None
    score = seed.score + _on_scale(new, old.pieces) - old.log_probability
    old_together, new_together = together or (None, None)
    if old_together is None or new_together is None:
        return Verdict(score, 0.0)
    lead = new.log_probability - old.log_probability
    return Verdict(score, new_together.log_probability - old_together.log_probability - lead)


def _on_scale(output: Output, pieces: int) -> float:
    return output.log_probability / output.pieces * pieces


def _is_english(text: str) -> bool:
    """Unlike a name, or a quotation in another language, which a model is right to copy."""
    from spacy.lang.en.stop_words import STOP_WORDS

    return len({word for word in text.split() if len(word) > 2} & STOP_WORDS) > 1


def _runs_on(source: str, translation: str) -> bool:
    return len(translation) > _LENGTH_RATIOS[1] * len(source) + _LENGTH_SLACK


def _has_likely_length(source: str, translation: str) -> bool:
    too_short = len(translation) < _LENGTH_RATIOS[0] * (len(source) - _LENGTH_SLACK)
    return not too_short and not _runs_on(source, translation)
