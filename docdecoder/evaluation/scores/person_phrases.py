"""The gender that a person's noun phrase shows, read from its article and its ending.

No parser and none of the decoder's morphology take part, so their faults cannot hide each other.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

Gender = Literal["female", "male"]

_MAX_ADJECTIVES = 2  # between an article and its noun
_MIN_LINK = 0.15  # probability
_MIN_SHARE_OF_BEST = 0.25


class Verdict(NamedTuple):
    gender: Gender | None = None  # the article's, else the noun's; None if neither shows one
    clash: bool = False  # the article and the noun are of different genders


@dataclass(frozen=True)
class _Grammar:
    """Regular expressions, each for a whole lower-case word."""

    female_article: str
    male_article: str
    other_article: str
    function_word: str
    female_noun: str
    male_noun: str
    other_noun: str  # exceptions to both
    shared_noun: str  # masculine in form, but standard with a feminine article too
    head_first: bool  # of a noun and another that describes it

    def is_article(self, key: str) -> bool:
        return _matches(f"{self.female_article}|{self.male_article}|{self.other_article}", key)

    def is_content(self, key: str) -> bool:
        return key[0].isalpha() and not (self.is_article(key) or _matches(self.function_word, key))


_GRAMMARS = {
    "fr": _Grammar(
        female_article="la|une|cette|[mts]a",
        male_article="le|un|du|au|cet?",
        other_article="l'|[ldcmts]es|aux|[mts]on|leurs?|[nv]otre",
        function_word="à|de|d'|en|et|ou|que|qu'|qui|pour|par|avec|sur|chez|a|est|il|elle|lui",
        female_noun=".*(euse|rice|eure|ère|enne|onne|esse|ette|elle|[ae]nte|ée|ande|cate|ointe)s?"
        "|femme|dame|fille|sœur|amie",
        male_noun=".*(eur|ier|cher|ger|ller|ien|on|[ae]nt|é|and|ard|cat|oint|ain|in)s?"
        "|homme|ami|quelqu'",
        other_noun=".*(père|frère)|rebelle|enfant|témoin|manager",
        shared_noun=".*(fesseur|génieur|docteur|auteur)|médecin|écrivain|mannequin",
        head_first=True,
    ),
    "es": _Grammar(
        female_article="las?|unas?|est?a|aquella",
        male_article="el|los|un|unos|al|del|est?e|aquel",
        other_article="(su|mi|tu)s?",
        function_word="a|de|en|y|o|que|por|para|con|porque|les?|lo|se|no|es|él|ella",
        female_noun=".*(as?|triz)|mujer|madre",
        male_noun=".*(os?|or|ores|ón|ín|án|és)|hombre|padre|alguien",
        other_noun=".*(ista|euta|iatra|cida|crata|nauta|leta|guardia)s?"
        "|(policía|guía|espía|colega|poeta|cura|modelo|testigo)s?|.*(may|men|ri)or",
        shared_noun="piloto|miembro|soldado",
        head_first=True,
    ),
    "de": _Grammar(
        female_article="die|zur|([kms]?ein|ihr|dies)er?",
        male_article="de[rnms]|zum|vom|beim|ein|([kms]?ein|ihr|dies)e[nms]",
        other_article="das",
        function_word="er|sie|ihm|ihn|ihr|weil|da|als|wenn|während|obwohl|nachdem",
        female_noun=".*(in|innen|euse|frau|dame|mutter|schwester|tochter|kraft|person|hilfe|wache"
        "|ung|heit|schaft|ion|ei)",
        male_noun=".*(er|or|eur|ist|[ae]nt|är|ar|mann|arzt|walt|wirt|koch)(e?s)?"
        "|.*(ist|[ae]nt|olog|agog|kund|expert|kolleg)en?|jemand(e[mns])?",
        other_noun=".*(ein|ermin|spion|champion)|cousin",
        shared_noun="",
        head_first=False,
    ),
}
# They stand alone: an article before one belongs to something else.
_INDEFINITE_PRONOUN = "quelqu'|alguien|jemand(e[mns])?"
_NOUN_JOINER = "-|de|d'|du|des|aux|del|la|l'|en"

LANGUAGES = tuple(_GRAMMARS)


def judge_person(words: Sequence[str], links: Sequence[float], language: str) -> Verdict:
    """Find and read a person's noun phrase.

    `links` has, for each word, the chance that it translates the person's English noun.
    """
    grammar = _GRAMMARS[language]
    keys = [word.lower().replace("’", "'") for word in words]
    head = _find_head(words, keys, links, grammar)
    if head is None:
        return Verdict()
    noun, article = keys[head], _find_article(keys, head, grammar)
    of_noun = _noun_gender(noun, grammar)
    of_article: Gender | None = None
    if language == "de" and article == "der":
        of_article = "female" if _is_feminine_dative(noun, of_noun) else "male"
    elif _matches(grammar.female_article, article):
        of_article = "female"
    elif _matches(grammar.male_article, article):
        of_article = None if language == "es" and _may_take_el(article, noun) else "male"
    clash = {of_article, of_noun} == {"female", "male"} and not _matches(grammar.shared_noun, noun)
    return Verdict(of_article or of_noun, clash)


@lru_cache(maxsize=1 << 14)
def _matches(pattern: str, key: str) -> bool:
    return re.fullmatch(pattern, key) is not None


def _noun_gender(noun: str, grammar: _Grammar) -> Gender | None:
    if _matches(grammar.other_noun, noun):
        return None
    if _matches(grammar.female_noun, noun):
        return "female"
    return "male" if _matches(grammar.male_noun, noun) else None


def _find_head(
    words: Sequence[str], keys: Sequence[str], links: Sequence[float], grammar: _Grammar
) -> int | None:
    nouns = [
        place
        for place, key in enumerate(keys)
        if grammar.is_content(key)
        # German, the language whose heads come last, also capitalises its nouns.
        and (grammar.head_first or not words[place].islower() or _matches(_INDEFINITE_PRONOUN, key))
    ]
    best = max(nouns, key=links.__getitem__, default=None)
    if best is None or links[best] < _MIN_LINK:
        return None
    # A noun of several words, such as "agent de police", has its head at one end.
    linked = {place for place in nouns if links[place] >= _MIN_SHARE_OF_BEST * links[best]}
    for place in range(best - 1, -1, -1) if grammar.head_first else range(best + 1, len(keys)):
        if place in linked:
            best = place
        elif not _matches(_NOUN_JOINER, keys[place]):
            break
    return best


def _find_article(keys: Sequence[str], head: int, grammar: _Grammar) -> str:
    if _matches(_INDEFINITE_PRONOUN, keys[head]):
        return ""
    adjectives = 0
    for key in reversed(keys[:head]):
        if grammar.is_article(key):
            return key
        adjectives += -1 if key == "-" else 1
        if adjectives > _MAX_ADJECTIVES or not (key == "-" or grammar.is_content(key)):
            break
    return ""


def _is_feminine_dative(noun: str, gender: Gender | None) -> bool:
    """After "der", a feminine noun is dative, and so is "Angestellten" as against "Angestellte"."""
    return gender == "female" or (gender is None and noun.endswith("en"))


def _may_take_el(article: str, noun: str) -> bool:
    """Feminine nouns that begin with a stressed a take the masculine article: "el ama"."""
    return _matches("el|un|al|del", article) and _matches("h?(á.*|a[^aeiouáéíóú]+)a", noun)
