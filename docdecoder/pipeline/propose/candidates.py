"""Candidate translations, and what they make of each source word."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from docdecoder.analysis.alignment.aligner import Aligner
from docdecoder.analysis.syntax import Analyzer, Sentence
from docdecoder.core.document import Span, apply_replacements
from docdecoder.features.context import WordLink
from docdecoder.languages.anchors import Anchors, Links
from docdecoder.languages.forms import Edit, Morphology, Reading
from docdecoder.languages.registry import language_of, load_aligner, load_morphology
from docdecoder.pipeline.propose.spans import compose

_CONTENT = ("NOUN", "PROPN", "ADJ", "VERB")
_ATTESTED = 20.0  # the least affinity of two words that the aligner's table has seen together


@dataclass
class TargetLanguage:
    """The tools for reading translations. Each is loaded when first needed."""

    code: str
    analyzer: Analyzer
    forms: Path | None = None  # the user's own
    tokenized: bool = False
    neutral_style: str | None = None

    @cached_property
    def aligner(self) -> Aligner:
        return load_aligner(self.code)

    @cached_property
    def morphology(self) -> Morphology:
        return load_morphology(self.code, self.forms, self.neutral_style)

    def load(self) -> None:
        """Load the tools now, while there is time to spare."""
        _ = self.aligner, self.morphology, self.analyzer.parse(["."])

    def analyse(self, candidates: Iterable["Candidate"]) -> None:
        """Parse many candidates in one batch, which is faster than when each is first read."""
        waiting = [candidate for candidate in candidates if candidate.parsed is None]
        if waiting:
            texts = [candidate.text for candidate in waiting]
            sentences = self.analyzer.parse(texts, tokenized=self.tokenized)
            for candidate, sentence in zip(waiting, sentences, strict=True):
                candidate.parsed = sentence


@dataclass(eq=False)
class Candidate:
    """A whole translation of a source sentence. It is parsed and aligned only if someone asks."""

    source: Sentence
    language: TargetLanguage
    text: str
    score: float  # the seed model's
    verified: bool = True  # False while `score` is an estimate
    given_links: tuple[tuple[Span, Span], ...] | None = None
    parent: "Candidate | None" = None  # what it was made from, by changing a few words
    parsed: Sentence | None = None
    context: float = 0.0  # the `context` feature's value, once it is verified
    replacements: Edit | None = None  # that make it of the seed; None if it is another hypothesis
    _readings: dict[int, Reading | None] = field(default_factory=dict)
    _links: dict[int, WordLink] = field(default_factory=dict)

    def edited(self, edit: Edit) -> "Candidate":
        own = None if self.replacements is None else compose(self.replacements, edit, self.text)
        text = apply_replacements(self.text, edit)
        return Candidate(
            self.source, self.language, text, self.score, parent=self, replacements=own
        )

    def edited_words(self, edit: Edit) -> list[int]:
        return [
            index
            for index, word in enumerate(self.sentence.words)
            if any(one.start < word.end and word.start < one.end for one in edit)
        ]

    @property
    def sentence(self) -> Sentence:
        self.language.analyse([self])
        assert self.parsed is not None
        return self.parsed

    @cached_property
    def links(self) -> Links:
        if self.given_links is not None:
            return _word_links(self.source, self.sentence, self.given_links)
        if self.parent is not None:
            # An aligner may know "médico" and not "médica"; the parent's links hold for both.
            return [(s, moved) for s, t in self.parent.links for moved in self._moves[t]]
        return self.language.aligner.align(self.source, self.sentence, self.link_probabilities)

    @cached_property
    def _moves(self) -> dict[int, Sequence[int]]:
        """What each of the parent's words has become."""
        assert self.parent is not None
        return _follow_words(self.parent.sentence, self.sentence)

    @cached_property
    def anchors(self) -> Anchors:
        return Anchors(self.source, self.sentence, self.links, language_of(self.language.code))

    def character_links(self) -> tuple[tuple[Span, Span], ...]:
        pairs = ((self.source.words[s], self.sentence.words[t]) for s, t in self.links)
        return tuple((Span(s.start, s.end), Span(t.start, t.end)) for s, t in pairs)

    def anchor(self, word: int) -> int | None:
        """The target word that stands for a source word."""
        inherited = None if self.parent is None else self.parent.anchor(word)
        if inherited is not None and len(self._moves[inherited]) == 1:
            return self._moves[inherited][0]
        return self.anchors.of(word)

    def offset(self, word: int) -> int:
        """The character at which a source word's translation starts; 0 if it has none."""
        anchor = self.anchor(word)
        return 0 if anchor is None else self.sentence.words[anchor].start

    def link(self, word: int) -> WordLink:
        if word not in self._links:
            self._links[word] = self._link(word)
        return self._links[word]

    def _link(self, word: int) -> WordLink:
        anchor = self.anchor(word)
        if anchor is None:
            return WordLink()
        words, aligner = self.source.words, self.language.aligner
        affinity = aligner.affinity(words[word], self.sentence.words[anchor])
        # Half of an English compound that has no link is most likely inside the other's word.
        halves = self.source.children(word, "compound")
        halves += [words[word].head] * (words[word].deprel == "compound")
        shared = {s for s, t in self.links if t == anchor and words[s].upos in _CONTENT}
        shared |= set(halves) - {s for s, _ in self.links}
        return WordLink(
            anchor,
            float(self.link_probabilities[word, anchor]),
            affinity,
            affinity < _ATTESTED and aligner.is_common(words[word]),
            frozenset(shared - {word}),
        )

    @cached_property
    def link_probabilities(self) -> NDArray[np.float64]:
        return self.language.aligner.link_probabilities(self.source, self.sentence)

    def reading(self, word: int) -> Reading | None:
        if word not in self._readings:
            self._readings[word] = self._read(word)
        return self._readings[word]

    def _read(self, word: int) -> Reading | None:
        anchor = self.anchor(word)
        if anchor is None:
            return None
        reading = self.language.morphology.read(self.sentence, anchor)
        return reading._replace(fixed=reading.fixed or self.anchors.has_own_gender(word, anchor))


def _word_links(source: Sentence, target: Sentence, spans: Iterable[tuple[Span, Span]]) -> Links:
    def within(sentence: Sentence, span: Span) -> list[int]:
        words = enumerate(sentence.words)
        return [index for index, word in words if word.start < span.end and span.start < word.end]

    return sorted(
        {(s, t) for own, other in spans for s in within(source, own) for t in within(target, other)}
    )


def _follow_words(before: Sentence, after: Sentence) -> dict[int, Sequence[int]]:
    old, new = ([word.form for word in side.words] for side in (before, after))
    becomes: dict[int, Sequence[int]] = {}
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        same_length = end - start == new_end - new_start
        for index in range(start, end):
            becomes[index] = (
                [new_start + index - start] if same_length else range(new_start, new_end)
            )
    return becomes
