"""The pronouns of an English document and the noun phrases that each might stand for."""

from collections.abc import Iterator, Sequence
from itertools import islice

from docdecoder.analysis.coref.thing_cues import ANAPHORS
from docdecoder.analysis.syntax import ROOT, Sentence, Word, WordRef

SENTENCES_BACK = 3
MAX_CANDIDATES = 16

_INSIDE_A_PHRASE = ("compound", "flat", "fixed", "amod", "nummod")


def find_pronouns(sentences: Sequence[Sentence]) -> Iterator[WordRef]:
    for number, sentence in enumerate(sentences):
        for index, word in enumerate(sentence.words):
            if word.form.lower() in ANAPHORS and word.form != "IT":
                yield WordRef(number, index)


def all_phrases(sentences: Sequence[Sentence], pronoun: WordRef) -> list[WordRef]:
    """The heads of the noun phrases and pronouns before a pronoun, nearest first."""
    heads = (
        place
        for place, word in words_before(sentences, pronoun)
        if _heads_noun_phrase(word) or word.form.lower() in ANAPHORS
    )
    return list(islice(heads, MAX_CANDIDATES))


def agreeing_phrases(sentences: Sequence[Sentence], pronoun: WordRef) -> list[WordRef]:
    """The heads of the full noun phrases whose number allows a pronoun, nearest first."""
    plural = sentences[pronoun.sentence].words[pronoun.word].form.lower() != "it"
    heads = (
        place
        for place, word in words_before(sentences, pronoun)
        if _heads_noun_phrase(word)
        and _number_allows(sentences[place.sentence], place.word, plural)
    )
    return list(islice(heads, MAX_CANDIDATES))


def words_before(sentences: Sequence[Sentence], place: WordRef) -> Iterator[tuple[WordRef, Word]]:
    """Backwards from a word, as far as antecedents are looked for."""
    for number in range(place.sentence, max(place.sentence - SENTENCES_BACK, 0) - 1, -1):
        words = sentences[number].words
        for index in reversed(range(place.word if number == place.sentence else len(words))):
            yield WordRef(number, index), words[index]


def is_plural(word: Word) -> bool:
    return word.feats.get("Number") == "Plur"


def is_subject(word: Word) -> bool:
    return word.deprel.startswith(("nsubj", "expl"))


def ancestors(sentence: Sentence, index: int) -> list[int]:
    """A word's head, its head's head, and so on."""
    chain: list[int] = []
    while (index := sentence.words[index].head) != ROOT and index not in chain:
        chain.append(index)
    return chain


def _heads_noun_phrase(word: Word) -> bool:
    return word.upos in ("NOUN", "PROPN") and not word.deprel.startswith(_INSIDE_A_PHRASE)


def _number_allows(sentence: Sentence, index: int, plural: bool) -> bool:
    word = sentence.words[index]
    if is_plural(word):
        return plural
    # "They" may also be a coordination, or a body that acts: "the company says they will".
    return not plural or is_subject(word) or bool(sentence.children(index, "conj"))
