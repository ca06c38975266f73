"""From passages of parallel text to the network's examples. No coreference label is involved."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from docdecoder.analysis.alignment.aligner import Aligner
from docdecoder.analysis.coref.candidates import find_pronouns, is_subject
from docdecoder.analysis.coref.resolvers import Discourse, OwnResolver
from docdecoder.analysis.syntax import Analyzer, Sentence, WordRef
from docdecoder.analysis.words import plain_sentence
from docdecoder.features.pronoun.inputs import (
    GAP,
    AlignedPair,
    Form,
    Occurrence,
    candidate_inputs,
    describe,
    main_noun,
    slot_inputs,
)
from docdecoder.features.pronoun.links import Features
from docdecoder.languages.forms import Gender, Reading
from docdecoder.languages.pronouns import OTHER, PronounClasses
from docdecoder.languages.registry import pronoun_classes
from docdecoder.training.pronouns.passages import Snippet

_PASSAGES_AT_ONCE = 2000

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Example:
    occurrence: Occurrence
    antecedents: tuple[Features, ...]  # for each candidate, the network's inputs
    nouns: tuple[Reading | None, ...]  # for each candidate, its translation
    slot: Features
    label: str  # the class of the pronoun's translation
    gender: Gender | None  # the gender that it shows
    document: tuple[str, str]
    extra: bool


def make_examples(
    passages: Sequence[Snippet],
    language: str,
    form: Form,
    analyzer: Analyzer,
    aligner: Aligner,
    read_alone: Callable[[str], Reading],
) -> list[Example]:
    """An example for each pronoun in each passage's last line."""
    read, classes = cache(read_alone), pronoun_classes(language)
    parsed: dict[str, Sentence] = {}

    @lru_cache(maxsize=_PASSAGES_AT_ONCE)
    def align(source: str, target: str) -> AlignedPair:
        words = plain_sentence(target)
        links = aligner.align(parsed[source], words)
        return AlignedPair([read(word.form) for word in words.words], links)

    examples: list[Example] = []
    for start in range(0, len(passages), _PASSAGES_AT_ONCE):
        batch = passages[start : start + _PASSAGES_AT_ONCE]
        texts = list(dict.fromkeys(source for passage in batch for source, _ in passage.pairs))
        parsed = dict(zip(texts, analyzer.parse(texts), strict=True))
        for passage in batch:
            sentences = [parsed[source] for source, _ in passage.pairs]
            pairs = [align(*pair) for pair in passage.pairs]
            examples += _examples_of(passage, sentences, pairs, classes, form)
        _log.info("analysed %d of %d passages", start + len(batch), len(passages))
    return examples


def _examples_of(
    passage: Snippet,
    sentences: Sequence[Sentence],
    pairs: Sequence[AlignedPair],
    classes: PronounClasses,
    form: Form,
) -> Iterator[Example]:
    for _, index in find_pronouns(sentences[-1:]):
        occurrence = describe(
            OwnResolver(Discourse(sentences)), WordRef(len(sentences) - 1, index), form
        )
        is_object = not is_subject(sentences[-1].words[index])
        target, position = _locate(sentences[-1], pairs[-1], index, classes)
        word = target[position].form
        label = classes.class_of(word)
        shows_gender = classes.shows_gender(occurrence.plural)
        gender = classes.gender_of(word, is_object=is_object) if shows_gender else None
        if form == "paper" and (gender is None or label == OTHER):
            continue
        nouns = tuple(
            place and main_noun(pairs[place.sentence].translation(place.word))
            for place in occurrence.candidates
        )
        yield Example(
            occurrence,
            candidate_inputs(occurrence, pairs, form),
            nouns,
            slot_inputs(target, position),
            label,
            gender,
            passage.document,
            passage.extra,
        )


def _locate(
    source: Sentence, pair: AlignedPair, index: int, classes: PronounClasses
) -> tuple[Sequence[Reading], int]:
    """The target words and the place of a pronoun's translation. If it has none, a gap is made."""
    target, pronoun = pair.target, source.words[index]
    linked = pair.positions(index)
    before = [position for word, position in pair.links if word < index]
    expected = before[-1] + 1 if before else 0
    # The aligner may miss a pronoun that has moved, above all a clitic in front of its verb.
    nearby = [expected, expected + 1, *(verb - 1 for verb in pair.positions(pronoun.head))]
    taken = {position for _, position in pair.links}
    free = [
        position for position in nearby if 0 <= position < len(target) and position not in taken
    ]
    is_object = not is_subject(pronoun)
    for position in linked or free:
        word = target[position].form
        if classes.class_of(word) != OTHER or classes.gender_of(word, is_object=is_object):
            return target, position
    if linked:
        return target, linked[0]
    return [*target[:expected], GAP, *target[expected:]], expected
