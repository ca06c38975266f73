"""Candidate translations, and what they make of each source word."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

from docdecoder.alignment.aligner import Aligner
from docdecoder.analysis.syntax import ROOT, Analyzer, Sentence
from docdecoder.document import Span
from docdecoder.morphology.forms import Morphology, Reading

Links = list[tuple[int, int]]  # (source word, target word)

# Of the words linked to a source word, the one that stands for it, by part of speech, best first.
_COUNTERPARTS = {
    "NOUN": ("NOUN", "PROPN", "ADJ", "VERB", "PRON"),
    "PROPN": ("PROPN", "NOUN", "ADJ"),
    "PRON": ("PRON", "DET"),
    "ADJ": ("ADJ", "NOUN", "VERB"),
    "VERB": ("VERB", "ADJ", "NOUN"),
}


def counterpart(source_upos: str, target_upos: Sequence[str]) -> int:
    """Which of some linked words stands for a source word."""
    order = _COUNTERPARTS.get(source_upos, ())
    ranks = [order.index(upos) if upos in order else len(order) for upos in target_upos]
    return ranks.index(min(ranks))


@dataclass
class TargetLanguage:
    """The tools for reading translations. Each is loaded when first needed."""

    code: str
    analyzer: Analyzer
    load_aligner: Callable[[], Aligner]
    load_morphology: Callable[[], Morphology]
    tokenized: bool = False

    @cached_property
    def aligner(self) -> Aligner:
        return self.load_aligner()

    @cached_property
    def morphology(self) -> Morphology:
        return self.load_morphology()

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
    _readings: dict[int, Reading | None] = field(default_factory=dict)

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
            return _carried_links(self.parent, self.sentence)
        return self.language.aligner.align(self.source, self.sentence)

    @cached_property
    def _linked(self) -> dict[int, list[int]]:
        linked = defaultdict(list)
        for source, target in sorted(self.links):
            linked[source].append(target)
        return dict(linked)

    def character_links(self) -> tuple[tuple[Span, Span], ...]:
        pairs = ((self.source.words[s], self.sentence.words[t]) for s, t in self.links)
        return tuple((Span(s.start, s.end), Span(t.start, t.end)) for s, t in pairs)

    def anchor(self, word: int) -> int | None:
        """The target word that stands for a source word."""
        own, targets = self.source.words[word], self.sentence.words
        linked = self._linked.get(word, [])
        if own.upos == "PRON" and not any(targets[t].upos in _COUNTERPARTS["PRON"] for t in linked):
            predicate = self._subjectless_predicate(word)
            if predicate is not None:
                return predicate
        if not linked:
            return None
        return linked[counterpart(own.upos, [targets[t].upos for t in linked])]

    def reading(self, word: int) -> Reading | None:
        if word not in self._readings:
            anchor = self.anchor(word)
            morphology = self.language.morphology
            self._readings[word] = (
                None if anchor is None else morphology.read(self.sentence, anchor)
            )
        return self._readings[word]

    def _subjectless_predicate(self, pronoun: int) -> int | None:
        """Where Spanish drops a subject, the predicate is what shows its gender."""
        own = self.source.words[pronoun]
        if self.language.code != "es" or not own.deprel.startswith("nsubj") or own.head == ROOT:
            return None
        predicate = self.anchor(own.head)
        if predicate is None or self.sentence.children(predicate, "nsubj", "nsubj:pass"):
            return None
        return predicate if self.sentence.words[predicate].upos in ("ADJ", "VERB") else None


def _word_links(source: Sentence, target: Sentence, spans: Iterable[tuple[Span, Span]]) -> Links:
    def within(sentence: Sentence, span: Span) -> list[int]:
        words = enumerate(sentence.words)
        return [index for index, word in words if word.start < span.end and span.start < word.end]

    return sorted(
        {(s, t) for own, other in spans for s in within(source, own) for t in within(target, other)}
    )


def _carried_links(parent: Candidate, sentence: Sentence) -> Links:
    old, new = ([word.form for word in side.words] for side in (parent.sentence, sentence))
    becomes: dict[int, Sequence[int]] = {}
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        same_length = end - start == new_end - new_start
        for index in range(start, end):
            becomes[index] = (
                [new_start + index - start] if same_length else range(new_start, new_end)
            )
    return [(source, moved) for source, target in parent.links for moved in becomes[target]]
