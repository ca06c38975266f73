"""Candidate translations, and what they make of each source word."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

from docdecoder.alignment.aligner import Aligner
from docdecoder.analysis.syntax import ROOT, Analyzer, Sentence, Word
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
_REFLEXIVES = ("se", "s'", "s’", "sich")
_PERSONAL_SUBJECTS = (
    "il",
    "elle",
    "ils",
    "elles",
    "er",
    "sie",
    "es",
    "él",
    "ella",
    "ellos",
    "ellas",
)
_FARTHEST_PRONOUN = 4  # words, from where the diagonal puts it
_OBJECTS = ("obj", "iobj", "obl")
_SAME_FUNCTION = {"nsubj": ("nsubj",), "obj": _OBJECTS, "iobj": _OBJECTS, "obl": _OBJECTS}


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
            return [(s, moved) for s, t in self.parent.links for moved in self._moves[t]]
        return self.language.aligner.align(self.source, self.sentence)

    @cached_property
    def _moves(self) -> dict[int, Sequence[int]]:
        """What each of the parent's words has become."""
        assert self.parent is not None
        return _follow_words(self.parent.sentence, self.sentence)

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
        inherited = None if self.parent is None else self.parent.anchor(word)
        if inherited is not None and len(self._moves[inherited]) == 1:
            return self._moves[inherited][0]
        own, targets = self.source.words[word], self.sentence.words
        linked = self._linked.get(word, [])
        if own.upos in ("NOUN", "PRON") and not any(self._may_stand_for(word, t) for t in linked):
            found = self._in_the_same_place(word)
            if found is not None:
                return found
            linked = [t for t in linked if targets[t].form.lower() not in _REFLEXIVES]
        if own.upos == "PRON" and not any(targets[t].upos in _COUNTERPARTS["PRON"] for t in linked):
            predicate = self._subjectless_predicate(word)
            if predicate is not None:
                return predicate
        if not linked:
            return None
        return self._head_of_compound(
            word, linked[counterpart(own.upos, [targets[t].upos for t in linked])]
        )

    def reading(self, word: int) -> Reading | None:
        if word not in self._readings:
            anchor = self.anchor(word)
            morphology = self.language.morphology
            self._readings[word] = (
                None if anchor is None else morphology.read(self.sentence, anchor)
            )
        return self._readings[word]

    def _head_of_compound(self, word: int, target: int) -> int:
        """Aligners keep the English order in "credit card", "carte de crédit"."""
        own, modifiers = self.sentence.words[target], self.source.children(word, "compound")
        crossed = own.deprel == "nmod" and any(
            own.head in self._linked.get(modifier, ()) for modifier in modifiers
        )
        return own.head if crossed and self.sentence.words[own.head].upos == "NOUN" else target

    def _may_stand_for(self, word: int, target: int) -> bool:
        own, other = self.source.words[word], self.sentence.words[target]
        if own.upos == "NOUN":
            return other.upos in ("NOUN", "PROPN", "ADJ")
        if own.deprel.endswith("poss"):
            return other.upos in ("DET", "PRON")
        reflexive = other.form.lower() in _REFLEXIVES and "Reflex" not in own.feats
        return other.upos in _COUNTERPARTS["PRON"] and not reflexive

    def _in_the_same_place(self, word: int) -> int | None:
        """A free target word with the same function. Aligners miss rare nouns, and "she"-"er"."""
        own, targets = self.source.words[word], self.sentence.words
        determiners = self.source.children(word, "det")
        nearby = [targets[t].head for s in determiners for t in self._linked.get(s, [])]
        relations = _SAME_FUNCTION.get(own.deprel.partition(":")[0], ())
        if own.deprel.endswith("poss"):
            relations = ("det",) if own.upos == "PRON" else ("nmod",)
        for head in self._linked.get(own.head, []):
            auxiliary = targets[head].deprel.startswith(("aux", "cop"))
            children = self.sentence.children(targets[head].head if auxiliary else head)
            nearby += [t for t in children if targets[t].deprel.startswith(relations)]
        if own.upos == "PRON" and own.feats.get("Person") == "3" and own.deprel.startswith("nsubj"):
            subjects = [t for t, other in enumerate(targets) if _is_personal_subject(other)]
            place = word * len(targets) / len(self.source.words)
            near = (t for t in subjects if abs(t - place) <= _FARTHEST_PRONOUN)
            nearby += sorted(near, key=lambda t: abs(t - place))
        taken = {t for s, t in self.links if _claims(self.source.words[s], targets[t])}
        free = (t for t in nearby if t != ROOT and t not in taken)
        return next((t for t in free if self._may_stand_for(word, t)), None)

    def _subjectless_predicate(self, pronoun: int) -> int | None:
        """Where Spanish drops a subject, the predicate is what shows its gender."""
        own = self.source.words[pronoun]
        if self.language.code != "es" or not own.deprel.startswith("nsubj") or own.head == ROOT:
            return None
        predicate = self.anchor(own.head)
        if predicate is None or self.sentence.children(predicate, "nsubj", "nsubj:pass"):
            return None
        return predicate if self.sentence.words[predicate].upos in ("ADJ", "VERB") else None


def _claims(source: Word, target: Word) -> bool:
    """Whether a link rules a target word out for others. A dropped "I" lands on any pronoun."""
    persons = {word.feats.get("Person") for word in (source, target)} - {None}
    return source.upos in ("NOUN", "PROPN", "PRON") and len(persons) < 2


def _is_personal_subject(word: Word) -> bool:
    return word.deprel.startswith("nsubj") and word.form.lower() in _PERSONAL_SUBJECTS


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
