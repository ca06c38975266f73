"""Placeholders for il, elle, ils and elles (Hardmeier, 2015).

They stand in the phrase table and the word model, so that neither has a say in a pronoun's gender.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product

from docdecoder.languages.tokens import unescape

# Masculine first: it is the default.
PRONOUNS = {
    "LCPRONOUN-SG": ("il", "elle"),
    "UCPRONOUN-SG": ("Il", "Elle"),
    "LCPRONOUN-PL": ("ils", "elles"),
    "UCPRONOUN-PL": ("Ils", "Elles"),
}
_PLACEHOLDERS = {pronoun: name for name, pronouns in PRONOUNS.items() for pronoun in pronouns}
_MASCULINE, _FEMININE = range(2)
_GENDER_OF_SOURCE = {"he": _MASCULINE, "she": _FEMININE, "her": _FEMININE, "herself": _FEMININE}
# After these the masculine is lui or eux, which have no placeholder.
_PREPOSITIONS = {
    *("à", "avec", "chez", "contre", "d'", "dans", "de", "en", "entre", "envers", "par", "parmi"),
    *("pour", "sans", "selon", "sous", "sur", "vers"),
}
_MAX_FREE_PRONOUNS = 3  # in one phrase; further ones take the default


def insert_placeholders(words: Iterable[str]) -> list[str]:
    return [_PLACEHOLDERS.get(word, word) for word in words]


def fillings(
    target: Sequence[str], source: Sequence[str], links: Iterable[tuple[int, int]]
) -> list[tuple[str, ...]]:
    """Every way to put pronouns for a phrase's placeholders, the default first.

    One that is linked to "he" or "she", or follows a preposition, has only one way. Links are
    (source, target).
    """
    choices: list[tuple[str, ...]] = [PRONOUNS.get(word, (word,)) for word in target]
    for position, (before, word) in enumerate(pairwise(target), 1):
        if word in PRONOUNS and unescape(before).lower() in _PREPOSITIONS:
            choices[position] = (PRONOUNS[word][_FEMININE],)
    for source_position, position in links:
        gender = _GENDER_OF_SOURCE.get(source[source_position].lower())
        if gender is not None and len(choices[position]) > 1:
            choices[position] = (choices[position][gender],)
    free = [position for position, words in enumerate(choices) if len(words) > 1]
    for position in free[_MAX_FREE_PRONOUNS:]:
        choices[position] = choices[position][:1]
    return list(product(*choices))


def mend_elisions(words: Sequence[str]) -> list[str]:
    """Write "s' il" but "si elle", which a model that saw only placeholders cannot tell apart."""
    mended = list(words)
    for position, (word, following) in enumerate(pairwise(words)):
        if word in ("s'", "S'") and following in ("elle", "elles"):
            mended[position] = word[0] + "i"
        elif word in ("si", "Si") and following in ("il", "ils"):
            mended[position] = word[0] + "'"
    return mended
