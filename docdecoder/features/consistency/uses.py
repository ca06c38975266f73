"""A document's repeated words and phrases, and how each place of one is translated."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import regex

from docdecoder.analysis.syntax import Sentence, Word, WordRef
from docdecoder.analysis.words import without_accents
from docdecoder.features.context import FeatureContext, Translations
from docdecoder.features.glossary.occurrences import english_lemma
from docdecoder.features.renderings import Rendering, find_rendering
from docdecoder.languages.inflection.wordlist import word_list

_LEAST_LINK = 0.45
_ENDING = regex.compile(r"(?<=\p{L}{3})(?:[aemnrsx]|o(?!r))*(?:in+e?n?)?$")

Places = tuple[tuple[WordRef, range], ...]  # of one term: its head, and all its words


def stem(word: str) -> str:
    return str(_ENDING.sub("", without_accents(word)))


@dataclass(frozen=True, eq=False)
class Use:
    place: WordRef
    parts: range
    english: str
    rendering: Rendering

    @cached_property
    def words(self) -> list[str]:
        """Without their endings, articles and prepositions."""
        return [stem(one.form) for one in self.rendering.words if one.upos not in ("ADP", "DET")]

    @cached_property
    def letters(self) -> str:
        return "".join(self.words).lower().replace("-", "")

    @property
    def head(self) -> Word:
        return self.rendering.sentence.words[self.rendering.head]

    @property
    def is_copy(self) -> bool:
        return self.rendering.text.lower() == self.english.lower()


def repeated_terms(context: FeatureContext) -> list[Places]:
    """Nouns and adjectives, and nouns with the words that modify them. The glossary has its own."""
    found = defaultdict(list)
    listed = {entry.source.lower() for entry in context.glossary}
    for place in context.places():
        sentence, word = context.sentences[place.sentence], context.word(place)
        is_drafted = context.units[place.sentence].is_drafted and not sentence.text.isupper()
        if is_drafted and _may_be_term(word):
            for parts in _phrases(sentence, place.word):
                *before, _ = (sentence.words[at].form.lower() for at in parts)
                lemma = (
                    word.form.removesuffix("s") if is_abbreviation(word) else english_lemma(word)
                )
                if (key := " ".join((*before, lemma))).lower() not in listed:
                    found[key].append((place, parts))
    return [tuple(places) for places in found.values() if len(places) > 1]


def is_abbreviation(word: Word) -> bool:
    return len(word.form) > 1 and word.form[:2].isupper()


def _may_be_term(word: Word) -> bool:
    is_name = word.form.istitle() and word.form.lower() not in word_list("en")
    is_open = word.upos in ("NOUN", "PROPN", "ADJ") or word.deprel in ("amod", "compound")
    is_other = is_name or word.entity in ("PERSON", "DATE", "TIME", "NORP", "GPE", "ORDINAL")
    return word.form[0].isalpha() and (is_abbreviation(word) or (is_open and not is_other))


def _phrases(sentence: Sentence, head: int) -> Iterator[range]:
    words, first = sentence.words, head
    while (
        first
        and first <= words[first - 1].head <= head
        and (words[first - 1].deprel == "compound" or words[first - 1].form == "-")
    ):
        first -= 1
    first += words[first].form == "-"
    yield range(head, head + 1)
    if first < head:
        yield range(first, head + 1)
    if first and words[first - 1].deprel == "amod" and words[first - 1].head == head:
        yield range(first - 1, head + 1)


def find_uses(context: FeatureContext, translations: Translations, places: Places) -> list[Use]:
    """Those whose translations can be told."""
    uses = []
    for place, parts in places:
        source, target = context.sentences[place.sentence], translations.sentence(place.sentence)
        links = translations.link_probabilities(place.sentence)
        found = find_rendering(source, target, links, parts)
        if found and found.probability > _LEAST_LINK:
            english = source.text[source.words[parts[0]].start : source.words[parts[-1]].end]
            uses.append(Use(place, parts, english, found))
    return uses
