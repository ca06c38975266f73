"""A German term of one or more words: its noun, and the adjectives declined with it."""

from itertools import pairwise

from docdecoder.languages.de.lexicon import GermanLexicon
from docdecoder.languages.de.paradigms import split_adjective
from docdecoder.languages.inflection.rewrite import match_capitals
from docdecoder.languages.inflection.view import normalize
from docdecoder.languages.inflection.wordlist import word_list


class GermanTerm:
    def __init__(self, text: str, lexicon: GermanLexicon) -> None:
        self._lexicon = lexicon
        self._words = text.split()
        # The last of the first run of capitalised words: "Künstliche Intelligenz im Alltag".
        capitals = [word[0].isupper() for word in self._words]
        ends = (place for place, pair in enumerate(pairwise(capitals)) if pair == (True, False))
        self.head = next(ends, len(capitals) - 1)
        form = normalize(self._words[self.head])
        analyses = lexicon.nouns(form)
        self.noun = next((noun for noun in analyses if noun.lemma == form), analyses[0])
        # An English word that German has not taken in gets the gender of the noun it replaces.
        is_loan = lexicon.is_foreign(form) and form.rpartition("-")[2] in word_list("en")
        self.gender = None if is_loan else self.noun.gender
        self.is_plural = all(cell.number == "Plur" for cell in self.noun.cells)

    def with_forms(self, adjective_ending: str, noun: str) -> list[str]:
        words = list(self._words)
        for place, word in enumerate(words[: self.head]):
            parts = split_adjective(normalize(word))
            if parts and (word.islower() or self._lexicon.is_adjective(normalize(word))):
                words[place] = match_capitals(word, parts[0] + adjective_ending)
        if not words[self.head].isupper():
            words[self.head] = match_capitals(words[self.head], noun)
        return words
