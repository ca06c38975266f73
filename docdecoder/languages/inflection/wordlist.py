"""The list of a language's word forms that the inflection rules are checked against."""

from functools import cache, lru_cache

from simplemma.strategies.dictionaries import StreamDictionaryFactory

CACHED_WORDS = 200_000  # the size of each per-word cache in this package


class WordList:
    """simplemma's dictionary, left packed: it loads faster so, in a tenth of the memory."""

    def __init__(self, language: str) -> None:
        self._lookup = lru_cache(CACHED_WORDS)(
            StreamDictionaryFactory().get_dictionary(language).get
        )

    def __contains__(self, form: str) -> bool:
        return self._lookup(form) is not None

    def knows(self, word: str) -> bool:
        """With a capital or without."""
        return word.lower() in self or word.capitalize() in self

    def lemma(self, form: str) -> str:
        return self._lookup(form) or form


word_list = cache(WordList)
