"""A French or Spanish term of one or more words: its gender and its plural."""

from itertools import pairwise

from docdecoder.languages.inflection.rewrite import match_capitals
from docdecoder.languages.inflection.view import normalize
from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.romance.lexicon import RomanceLexicon


class Term:
    def __init__(self, text: str, lexicon: RomanceLexicon) -> None:
        self._lexicon = lexicon
        self.words = text.split()
        self._forms = [normalize(word) for word in self.words]
        self.head = self._find_head()
        self.noun = lexicon.noun(self._forms[self.head])

    def _find_head(self) -> int:
        lexicon = self._lexicon
        for place, (form, following) in enumerate(pairwise(self._forms)):
            if not lexicon.is_prenominal(form) or lexicon.word_class(following) != "NOUN":
                return place
        return len(self.words) - 1

    def plural(self) -> list[str]:
        """The noun and its adjectives take the plural; a complement or a name does not."""
        lexicon, words = self._lexicon, list(self.words)
        for place, (word, form) in enumerate(zip(self.words, self._forms, strict=True)):
            if place > self.head and self._opens_complement(form):
                break
            name = word.isupper() or (place > self.head and word[0].isupper())
            if name or not form[-1].isalpha():
                continue
            if place == self.head:
                words[place] = match_capitals(word, self._plural_noun(form))
            elif place < self.head or self._is_adjective(form):
                words[place] = match_capitals(
                    word, lexicon.plural(lexicon.variants.get(form, form))
                )
        return words

    def _plural_noun(self, form: str) -> str:
        """A word from English keeps its own: "containers", not "containeres"."""
        plural = self._lexicon.plural_noun(form)
        is_loan = not self._lexicon.knows(plural) and form + "s" in word_list("en")
        return form + "s" if is_loan else plural

    def _opens_complement(self, form: str) -> bool:
        words = self._lexicon.words
        return "'" in form or form in words["prepositions"] or form in words["contractions"]

    def _is_adjective(self, form: str) -> bool:
        lexicon = self._lexicon
        if form in lexicon.words["invariable"] or form in lexicon.words["conjunctions"]:
            return False
        agrees = lexicon.adjective(form)[0] in (None, self.noun.gender)
        return lexicon.word_class(form) == "ADJ" or (agrees and lexicon.knows(lexicon.plural(form)))
