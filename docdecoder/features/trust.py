"""The words by which a seed earns trust."""

from collections.abc import Mapping, Sequence

from docdecoder.analysis.english.lexicon import PRONOUN_GENDERS
from docdecoder.analysis.syntax import WordRef
from docdecoder.features.context import FeatureContext
from docdecoder.features.factors import Factor, words_of


def count_right_words(context: FeatureContext, factors: Mapping[str, Sequence[Factor]]) -> int:
    """The pronouns and people to which the seed gives another gender than systems fall back on.

    The fallback proves nothing, since any system gets a text about men right. Nor does "she".
    """

    def count(features: Sequence[str], fallback: str) -> int:
        words = {words_of(one)[0] for name in features for one in factors.get(name, ())}
        return sum(_shows_choice(context, word, fallback) for word in words)

    fallback = context.target.pronouns.default_gender
    return count(["gender"], "Masc") + count(["agreement", "pronoun"], fallback)


def _shows_choice(context: FeatureContext, word: WordRef, fallback: str) -> bool:
    reading = context.read_seed(word)
    if reading is None or reading.fixed or context.units[word.sentence].locked:
        return False
    is_chosen = reading.gender is not None and fallback not in (reading.gender, reading.also)
    return is_chosen and context.word(word).form.lower() not in PRONOUN_GENDERS
