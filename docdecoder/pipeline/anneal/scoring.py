"""The score of a choice of whole sentences, and the reasons for it, in plain Python."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from docdecoder.analysis.syntax import WordRef
from docdecoder.core.results import Reason
from docdecoder.features.factors import (
    AntecedentFactor,
    Factor,
    GroupFactor,
    SentenceFactor,
    SiteFactor,
    WordFactor,
    evaluate,
    words_of,
)
from docdecoder.languages.forms import Reading
from docdecoder.pipeline.anneal.measures import MEASURES, WordModel
from docdecoder.pipeline.propose.candidates import Candidate

_NOTICEABLE = 1e-3  # weighted gains below this are not reported


@dataclass
class Scorer:
    """Scores one translation of a document: a candidate for each sentence."""

    weights: Mapping[str, float]  # of the features in use
    factors: Mapping[str, Sequence[Factor]]
    word_models: Mapping[str, WordModel]
    seeds: Sequence[Candidate]

    def __post_init__(self) -> None:
        self._lasting_values = cache(self._measure)
        # By sentence, each with its feature's name.
        self._touching: dict[int, list[tuple[str, SiteFactor]]] = defaultdict(list)
        self._whole: dict[int, list[tuple[str, SentenceFactor]]] = defaultdict(list)
        self._site_factors: list[tuple[str, SiteFactor]] = []
        for name, factors in self.factors.items():
            for factor in factors:
                if isinstance(factor, SentenceFactor):
                    self._whole[factor.word.sentence].append((name, factor))
                    continue
                self._site_factors.append((name, factor))
                for sentence in {word.sentence for word in words_of(factor)}:
                    self._touching[sentence].append((name, factor))

    def weighted_factors(self) -> Iterator[tuple[float, SiteFactor]]:
        return ((self.weights[name], factor) for name, factor in self._site_factors)

    def sentence_score(self, sentence: int, candidate: Candidate) -> float:
        """What the kernel takes as one number for an option: all but the factors on words."""
        return self.total(self._sentence_values(sentence, candidate))

    def values(self, chosen: Sequence[Candidate]) -> dict[str, float]:
        """Each feature's unweighted value."""
        totals = defaultdict(float, dict.fromkeys(self.factors, 0.0))
        for sentence, candidate in enumerate(chosen):
            for name, value in self._sentence_values(sentence, candidate).items():
                totals[name] += value
        read = _reader(chosen)
        for name, factor in self._site_factors:
            totals[name] += evaluate(factor, read)
        return dict(totals)

    def total(self, values: Mapping[str, float]) -> float:
        return sum(self.weights[name] * value for name, value in values.items())

    def gains(
        self, chosen: Sequence[Candidate], sentence: int, before: Candidate
    ) -> dict[str, float]:
        """By feature, what the document would lose if one sentence went back to what it was."""
        both = (chosen[sentence], before)
        new, old = (self._sentence_values(sentence, one) for one in both)
        gains = {name: self.weights[name] * (new[name] - old.get(name, 0.0)) for name in new}
        for name, _, gain in self._site_gains(chosen, sentence, before):
            gains[name] = gains.get(name, 0.0) + gain
        return gains

    def reasons(self, chosen: Sequence[Candidate], sentence: int) -> list[Reason]:
        """Why a sentence has another wording than its seed."""
        new, old = chosen[sentence], self.seeds[sentence]
        found: list[tuple[str, Factor, float]] = [*self._site_gains(chosen, sentence, old)]
        for name, factor in self._whole[sentence]:
            change = factor.score(new.sentence) - factor.score(old.sentence)
            found.append((name, factor, self.weights[name] * change))
        reasons = [
            _reason(name, factor, gain, sentence, _reader(chosen))
            for name, factor, gain in found
            if gain > _NOTICEABLE and _has_opinion(factor, _reader(chosen))
        ]
        if not reasons:
            name, gain = max(self.gains(chosen, sentence, old).items(), key=lambda item: item[1])
            return [Reason(name, f"the {name} feature scores it higher", gain)]
        return sorted(reasons, key=lambda reason: -reason.gain)

    def _site_gains(
        self, chosen: Sequence[Candidate], sentence: int, before: Candidate
    ) -> Iterator[tuple[str, SiteFactor, float]]:
        read = _reader(chosen)

        def read_undone(word: WordRef) -> Reading | None:
            return before.reading(word.word) if word.sentence == sentence else read(word)

        for name, factor in self._touching[sentence]:
            change = evaluate(factor, read) - evaluate(factor, read_undone)
            yield name, factor, self.weights[name] * change

    def _sentence_values(self, sentence: int, candidate: Candidate) -> dict[str, float]:
        judged = {"seed": candidate.score, "context": candidate.context}
        values = {name: value for name, value in judged.items() if name in self.weights}
        return values | self._lasting_values(sentence, candidate)

    def _measure(self, sentence: int, candidate: Candidate) -> dict[str, float]:
        """The values that verifying leaves as they are."""
        seed = self.seeds[sentence]
        values = {
            name: MEASURES[name](candidate, seed) for name in MEASURES if name in self.weights
        }
        values |= {name: model.score(candidate.text) for name, model in self.word_models.items()}
        for name, factor in self._whole[sentence]:
            values[name] = values.get(name, 0.0) + factor.score(candidate.sentence)
        return values


def _reader(chosen: Sequence[Candidate]) -> Callable[[WordRef], Reading | None]:
    return lambda word: chosen[word.sentence].reading(word.word)


def _has_opinion(factor: Factor, read: Callable[[WordRef], Reading | None]) -> bool:
    """The pronoun network cannot say what "ce" stands for."""
    return not isinstance(factor, AntecedentFactor) or factor.classify(read(factor.word)) >= 0


def _reason(
    feature: str,
    factor: Factor,
    gain: float,
    sentence: int,
    read: Callable[[WordRef], Reading | None],
) -> Reason:
    words = words_of(factor)
    if isinstance(factor, GroupFactor):
        word = next(word for word in words if word.sentence == sentence)
        label = factor.label(read(word))
        alike = (other for other in words if other != word and factor.label(read(other)) == label)
        words = (word, next(alike, word))
    evidence = factor.evidence if isinstance(factor, WordFactor) else words[1:2] and words[1]
    text = factor.reason or f"the {feature} feature prefers {{word}}"
    for name, word in zip(("{word}", "{other}"), words, strict=False):
        reading = read(word)
        text = text.replace(name, reading.form if reading else "the wording")
    if not evidence:
        return Reason(feature, text, gain)
    return Reason(feature, f"{text}, sentence {evidence.sentence + 1}", gain, evidence.sentence + 1)
