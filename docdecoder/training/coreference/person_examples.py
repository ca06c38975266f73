"""What the person network learns from: annotated texts, translated ones, and pronoun puzzles."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from docdecoder.analysis.coref.identity import Referent, find_referents
from docdecoder.analysis.coref.scenes import Scene, make_scene, mentions_in
from docdecoder.analysis.english.lexicon import usual_gender, word_list
from docdecoder.analysis.english.phrases import AGED, Phrase, Text
from docdecoder.analysis.syntax import Analyzer, Sentence, WordRef
from docdecoder.core.document import Document, PersonGender
from docdecoder.features.gender_signals import NATURAL
from docdecoder.pipeline.propose.candidates import Candidate, TargetLanguage
from docdecoder.training.coreference.parsing import Annotated, ParsedPuzzle

SAME, UNKNOWN, OTHER = 1, 0, -1
_PASSAGE_WORDS, _EXCERPT_WORDS = range(120, 240), range(25, 110)
_DESCRIBED_SHARE = 0.5  # of the short texts, in which a name gives way to a description
_AGE_SHARE = 0.3  # of those descriptions
_EXCERPTED_SHARE = 0.5  # of the translated documents


class PersonExample(NamedTuple):
    scene: Scene
    same: np.ndarray  # [mentions, mentions] SAME, UNKNOWN or OTHER
    gendered: Sequence[int] = ()  # mentions that have a gendered word, which `same` leaves open


def from_document(document: Annotated, chance: random.Random) -> Iterator[PersonExample]:
    """Passages whose people may be known from the rest of the text."""
    return _from_annotated(document, list(cut_passages(document.sentences, _PASSAGE_WORDS, chance)))


def from_excerpts(
    document: Annotated, analyzer: Analyzer, chance: random.Random
) -> Iterator[PersonExample]:
    """Users also translate pieces of texts, whose people are never introduced."""
    for kept in cut_passages(document.sentences, _EXCERPT_WORDS, chance):
        own = document.sentences[kept.start : kept.stop]
        sentences, move = with_description(own, analyzer, chance)
        chains = [
            tuple(
                move(WordRef(number - kept.start, word)) for number, word in chain if number in kept
            )
            for chain in document.chains
        ]
        yield from _from_annotated(Annotated(sentences, chains), [range(len(kept))])


def from_translation(
    document: Document, language: TargetLanguage, analyzer: Analyzer, chance: random.Random
) -> Iterator[PersonExample]:
    """As in Hardmeier (2015), a mention points to any word of the gender that its translation has.

    Most people in news are men, so only passages that show a woman tell right links from wrong.
    """
    sentences = analyzer.parse([segment.text for segment in document.segments])
    whole = Text(sentences)
    known = find_referents(whole)

    @cache
    def translation(number: int) -> Candidate:
        return Candidate(sentences[number], language, document.segments[number].draft or "", 0.0)

    def gender(phrase: Phrase | None) -> PersonGender | None:
        if phrase is None or phrase.kind == "pronoun":
            return phrase.gender if phrase else None
        referent = known[phrase]
        usual = usual_gender(referent.name[0]) if len(referent.name) > 1 else None
        if referent.gender or usual:
            return referent.gender or usual
        if phrase.kind == "name" or phrase.animacy == "thing":
            return None
        reading = translation(phrase.ref.sentence).reading(phrase.ref.word)
        is_shown = reading and reading.upos == "NOUN" and not (reading.fixed or reading.guessed)
        return NATURAL.get(reading.gender) if reading and is_shown else None

    is_excerpted = chance.random() < _EXCERPTED_SHARE
    for kept in cut_passages(sentences, _EXCERPT_WORDS if is_excerpted else _PASSAGE_WORDS, chance):
        if not any(one.gender == "female" for number in kept for one in whole.phrases[number]):
            continue
        text, referents, passage = whole, known, kept
        if is_excerpted:
            text, passage = Text(sentences[kept.start : kept.stop]), range(len(kept))
            referents = find_referents(text)
        mentions, shift = mentions_in(text, referents, passage), kept.start - passage.start
        places = (WordRef(one.ref.sentence + shift, one.ref.word) for one in mentions)
        genders = np.array([gender(whole.phrase_at(place)) or "" for place in places])
        if any(genders[at] and not referents[one].gender for at, one in enumerate(mentions)):
            differ = (genders[:, None] != genders) & np.outer(genders != "", genders != "")
            scene = make_scene(text, referents, passage, mentions)
            women = np.flatnonzero(genders == "female").tolist()
            yield PersonExample(scene, np.where(differ, OTHER, UNKNOWN), women)


def described(puzzle: ParsedPuzzle, analyzer: Analyzer, chance: random.Random) -> ParsedPuzzle:
    sentences, move = with_description(puzzle.sentences, analyzer, chance)
    candidates = [set(map(move, own)) for own in puzzle.candidates]
    return ParsedPuzzle(sentences, move(puzzle.pronoun), candidates, puzzle.answer)


def cut_passages(
    sentences: Sequence[Sentence], words: range, chance: random.Random
) -> Iterator[range]:
    """Runs of sentences, each of a random length in `words`."""
    first, count, wanted = 0, 0, chance.choice(words)
    for number, sentence in enumerate(sentences, 1):
        count += len(sentence.words)
        if count >= wanted or number == len(sentences):
            yield range(first, number)
            first, count, wanted = number, 0, chance.choice(words)


def _from_annotated(document: Annotated, passages: Sequence[range]) -> Iterator[PersonExample]:
    text = Text(document.sentences)
    referents = find_referents(text)
    chain_of = {ref: chain[0] for chain in document.chains for ref in chain}
    for sentences in passages:
        mentions = mentions_in(text, referents, sentences)
        if len(mentions) > 1 and any(one.gender for one in mentions):
            chains = [_chain(one, chain_of) for one in mentions]
            same = np.array([[SAME if a == b else OTHER for b in chains] for a in chains])
            # Every he and she is annotated, so such a one was lost between two tokenisations.
            lost = [one.is_he_or_she and one.ref not in chain_of for one in mentions]
            same[lost] = same[:, lost] = UNKNOWN
            yield PersonExample(make_scene(text, referents, sentences, mentions), same)


def _chain(phrase: Phrase, chain_of: Mapping[WordRef, WordRef]) -> WordRef:
    """Corpora differ on whether "a cook" in "she is a cook" is the same one. Here it is."""
    parts = (phrase.node, *phrase.node.children("flat", "compound", "nmod:desc"))
    places = [WordRef(phrase.ref.sentence, part.index) for part in parts]
    places = places if phrase.kind == "name" else places[:1]
    if holder := phrase.describes:
        places += [holder.ref, *([holder.describes.ref] if holder.describes else [])]
    return next((chain_of[ref] for ref in places if ref in chain_of), places[-1])


def from_person_puzzle(puzzle: ParsedPuzzle) -> Iterator[PersonExample]:
    """A puzzle says whom one pronoun stands for, and that nobody else with a name is meant."""
    text, sentences = Text(puzzle.sentences), range(len(puzzle.sentences))
    referents = find_referents(text)
    mentions = mentions_in(text, referents, sentences)
    pronoun = text.phrase_at(puzzle.pronoun)
    offered = [{referents[one] for one in mentions if one.ref in own} for own in puzzle.candidates]
    meant = offered[puzzle.answer]
    if pronoun is None or not pronoun.is_he_or_she or not meant:
        return
    meant.add(referents[pronoun])
    rivals = set().union(*offered) - meant
    names = {word for referent in meant for word in referent.name}

    def is_meant(referent: Referent) -> int:
        if referent in meant:
            return SAME
        is_stranger = referent.name and not names & set(referent.name)
        is_thing = not (referent.is_person or referent.name)
        return OTHER if referent in rivals or is_stranger or is_thing else UNKNOWN

    own = np.array([is_meant(referents[one]) for one in mentions])
    same = np.outer(own == SAME, own) | np.outer(own, own == SAME)
    yield PersonExample(make_scene(text, referents, sentences, mentions), same)


def with_description(
    sentences: Sequence[Sentence], analyzer: Analyzer, chance: random.Random
) -> tuple[list[Sentence], Callable[[WordRef], WordRef]]:
    """Call a named person "the singer" or "the 52-year-old" once, as news does and corpora do not.

    The description is random, so only its place shows who is meant. Returned beside the
    sentences is where each of their words has moved to.
    """
    text = Text(sentences)
    referents = find_referents(text)
    repeated = [
        one
        for one in text
        if one.kind == "name"
        and one.animacy == "person"
        and one.role in ("subject", "possessor")
        and all(word.deprel == "case" for word in one.node.dependents)
        and referents[one].phrases[0].ref.sentence < one.ref.sentence
    ]
    if not repeated or chance.random() > _DESCRIBED_SHARE:
        return list(sentences), lambda ref: ref
    number, index = chance.choice(repeated).ref
    old, word = sentences[number], sentences[number].words[index]
    nouns = sorted(word_list(chance.choice(("epithets", "people"))))
    age = f"{chance.randrange(12, 90)}-{AGED}"
    noun = age if chance.random() < _AGE_SHARE else chance.choice(nouns)
    written = f"{old.text[: word.start]}{'the' if index else 'The'} {noun}{old.text[word.end :]}"
    (new,) = analyzer.parse([written])
    growth = len(new.words) - len(old.words)

    def move(ref: WordRef) -> WordRef:
        return WordRef(number, ref.word + growth) if (number, index) <= ref < (number + 1,) else ref

    return [*sentences[:number], new, *sentences[number + 1 :]], move
