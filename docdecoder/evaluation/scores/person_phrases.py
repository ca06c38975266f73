"""The gender that a person's noun phrase shows, read from its article and its ending.

No parser and none of the decoder's morphology take part, so their faults cannot hide each other.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from docdecoder.languages.base import Language
from docdecoder.languages.scoring import PhraseCues, matches

Gender = Literal["female", "male"]

_MAX_ADJECTIVES = 2  # between an article and its noun
_MIN_LINK = 0.15  # probability
_MIN_SHARE_OF_BEST = 0.25


class PhraseGender(NamedTuple):
    gender: Gender | None = None  # the article's, else the noun's; None if neither shows one
    clash: bool = False  # the article and the noun are of different genders


def judge_person(words: Sequence[str], links: Sequence[float], language: Language) -> PhraseGender:
    """Find and read a person's noun phrase.

    `links` has, for each word, the chance that it translates the person's English noun.
    """
    grammar = language.phrase_cues
    assert grammar is not None
    keys = [word.lower().replace("’", "'") for word in words]
    head = _find_head(words, keys, links, grammar, language)
    if head is None:
        return PhraseGender()
    noun, article = keys[head], _find_article(keys, head, grammar)
    of_noun = _noun_gender(noun, grammar)
    of_article: Gender | None = None
    if article and matches(grammar.feminine_case, article):
        is_inflected = of_noun is None and matches(grammar.feminine_case_noun, noun)
        of_article = "female" if of_noun == "female" or is_inflected else "male"
    elif matches(grammar.female_article, article):
        of_article = "female"
    elif matches(grammar.male_article, article):
        of_article = None if matches(grammar.feminine_article_too, f"{article} {noun}") else "male"
    clash = {of_article, of_noun} == {"female", "male"} and not matches(grammar.shared_noun, noun)
    return PhraseGender(of_article or of_noun, clash)


def _noun_gender(noun: str, grammar: PhraseCues) -> Gender | None:
    if matches(grammar.other_noun, noun):
        return None
    if matches(grammar.female_noun, noun):
        return "female"
    return "male" if matches(grammar.male_noun, noun) else None


def _find_head(
    words: Sequence[str],
    keys: Sequence[str],
    links: Sequence[float],
    grammar: PhraseCues,
    language: Language,
) -> int | None:
    nouns = [
        place
        for place, key in enumerate(keys)
        if grammar.is_content(key)
        and not (
            language.capitalizes_nouns
            and words[place].islower()
            and not matches(grammar.indefinite_pronoun, key)
        )
    ]
    best = max(nouns, key=links.__getitem__, default=None)
    if best is None or links[best] < _MIN_LINK:
        return None
    # A noun of several words, such as "agent de police", has its head at one end.
    linked = {place for place in nouns if links[place] >= _MIN_SHARE_OF_BEST * links[best]}
    for place in range(best + 1, len(keys)) if language.joins_compounds else range(best)[::-1]:
        if place in linked:
            best = place
        elif not matches(grammar.noun_joiner, keys[place]):
            break
    return best


def _find_article(keys: Sequence[str], head: int, grammar: PhraseCues) -> str:
    if matches(grammar.indefinite_pronoun, keys[head]):
        return ""
    adjectives = 0
    for key in reversed(keys[:head]):
        if grammar.is_article(key):
            return key
        adjectives += -1 if key == "-" else 1
        if adjectives > _MAX_ADJECTIVES or not (key == "-" or grammar.is_content(key)):
            break
    return ""
