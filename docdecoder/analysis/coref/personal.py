"""Whom each he and she stands for.

A ranker that is blind to gender gives each pronoun a distribution over the phrases near it. The
pronouns then constrain one another: someone whom "he" surely stands for is no match for "she".
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from docdecoder.analysis.coref.cues import bucket, position_cues
from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.coref.ranker import Ranker, probabilities
from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.grammar import are_disjoint
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.core.document import PersonGender

_SENTENCES_BACK = 60
_MOST_CANDIDATES = 20
_DOUBTFUL_SENTENCES_BACK = 2  # for a phrase that may not be a person at all
_ROUNDS = 3
_NEGLIGIBLE = 0.002
_SUREST = 3.5  # log odds; a text can still use one description for two people
_DISJOINT = 0.02  # the parser's share of mistakes
# A factor on the odds that a pronoun means nobody, where the text has brought in just one person.
# The ranker learnt from crowded texts, in which a person two sentences back is soon forgotten.
_NOT_THE_ONLY_PERSON = 0.15
_STATED = 30.0  # the user names the people that the text is about

# The gender that the user gives a referent in a sentence.
Stated = Callable[[Referent, int], PersonGender | None]


@dataclass(eq=False)
class Pronoun:
    phrase: Phrase
    priors: list[tuple[Phrase, float]]  # they sum to 1 with `unbound`
    unbound: float  # the chance that no candidate is meant
    # The ranker's chances by referent, before other pronouns have had their say.
    expected: dict[Referent, float] = field(default_factory=dict)
    # What is known beyond the ranker, as a factor on each referent.
    factors: dict[Referent, float] = field(default_factory=dict)
    # The result. An unbound pronoun's own referent stands for someone whom the text has not named.
    referents: dict[Referent, float] = field(default_factory=dict)

    @property
    def best(self) -> tuple[Referent, float]:
        return max(self.referents.items(), key=lambda item: item[1])


def candidate_cues(
    text: Text, referents: Mapping[Phrase, Referent], pronoun: Phrase
) -> tuple[list[Phrase], list[list[str]]]:
    """A pronoun's candidates and their features, with one last row for "none of them"."""

    def first_fitting(phrases: Iterable[Phrase]) -> list[Phrase]:
        fitting = (one for one in phrases if _can_be_meant(text, one, referents[one], pronoun))
        return list(islice(fitting, _MOST_CANDIDATES))

    behind = first_fitting(text.phrases_before(pronoun.ref, _SENTENCES_BACK))
    later = (phrase for phrase in text.phrases[pronoun.ref.sentence] if phrase.ref > pronoun.ref)
    ahead = first_fitting(phrase for phrase in later if phrase.kind != "pronoun")
    rows = []
    for candidates in (behind, ahead):
        seen: set[Referent] = set()
        rank, newcomer = 0, "nobody"
        for phrase in candidates:
            referent = referents[phrase]
            cues = position_cues(pronoun, phrase, rank) + _referent_cues(phrase, referent)
            distance = min(abs(pronoun.ref.sentence - phrase.ref.sentence), 2)
            entry = _entry(phrase, referent)
            cues += [f"{distance} {entry}", f"{distance} {phrase.kind} since {newcomer}"]
            if referent.is_person and not entry.startswith("known"):
                newcomer = entry
            rows.append([*cues, "mentioned since"] if referent in seen else cues)
            rank += referent.is_person and referent not in seen
            seen.add(referent)
    none = ["none", f"none {pronoun.role}", f"none {min(pronoun.ref.sentence, 4)}"]
    return behind + ahead, [*rows, none]


def _can_be_meant(text: Text, phrase: Phrase, referent: Referent, pronoun: Phrase) -> bool:
    if phrase.plural or referent.gender not in (None, pronoun.gender):
        return False
    if phrase.kind == "pronoun":
        return phrase.is_he_or_she
    if phrase.describes in referent.phrases[-_MOST_CANDIDATES:] + referent.phrases[:1]:
        return False  # the phrase that it describes speaks for it
    if referent.is_person:
        return True
    distance = pronoun.ref.sentence - phrase.ref.sentence
    if phrase.animacy == "likely":
        return distance <= _DOUBTFUL_SENTENCES_BACK
    has_it = any(other.words == ("it",) for other in text.phrases[phrase.ref.sentence])
    return distance == 0 and not has_it and (phrase.animacy == "either" or phrase.role == "subject")


def _entry(phrase: Phrase, referent: Referent) -> str:
    """How much is made of somebody here. One who is brought in and described takes the stage."""
    if phrase.kind == "pronoun" or referent.phrases[0].ref.sentence < phrase.ref.sentence:
        return "known"
    is_described = bool(phrase.node.children("acl:relcl", "acl", "appos"))
    return f"new {phrase.role in ('subject', 'object', 'oblique')} {is_described}"


def _referent_cues(phrase: Phrase, referent: Referent) -> list[str]:
    if phrase.kind == "pronoun":
        return []
    animacy = "person" if referent.is_person else phrase.animacy
    cues = [
        f"{phrase.kind} {animacy}",
        f"{phrase.kind} {animacy} {phrase.role in ('subject', 'possessor')}",
        f"mentions {phrase.kind} {bucket(len(referent.phrases))}",
        f"marked {referent.gender is not None} {phrase.determiner == 'possessed'}",
    ]
    if phrase.kind == "name":
        cues.append(f"entity {phrase.node.entity}")
        is_given = phrase.words[0] in lexicon.word_list("given_names")
        cues.append(f"name of {min(len(phrase.words), 2)} {is_given}")
    return cues


def rank_pronouns(
    text: Text, referents: Mapping[Phrase, Referent], ranker: Ranker
) -> list[Pronoun]:
    pronouns = []
    for phrase in text:
        if phrase.is_he_or_she:
            candidates, rows = candidate_cues(text, referents, phrase)
            people = {
                referents[one]
                for one in candidates
                if one.ref < phrase.ref and referents[one].is_person
            }
            odds = [1.0] * len(candidates) + [_NOT_THE_ONLY_PERSON if len(people) == 1 else 1.0]
            *chances, unbound = probabilities(ranker, rows, odds)
            pronouns.append(Pronoun(phrase, list(zip(candidates, chances, strict=True)), unbound))
    return pronouns


def settle(
    pronouns: Sequence[Pronoun], text: Text, referents: Mapping[Phrase, Referent], stated: Stated
) -> None:
    """Fill in each pronoun's `referents`, by belief propagation over the referents' genders."""
    by_phrase = {pronoun.phrase: pronoun for pronoun in pronouns}
    femininity: dict[Referent, float] = defaultdict(float)  # log odds: the sum of the votes
    votes: dict[Pronoun, dict[Referent, float]] = defaultdict(dict)
    for pronoun in [*pronouns] * _ROUNDS:
        phrase = pronoun.phrase
        sign = 1 if phrase.gender == "female" else -1
        for referent, vote in votes[pronoun].items():
            femininity[referent] -= vote
        disjoint = _disjoint_referents(phrase, text, by_phrase, referents)
        direct, inherited = _priors_by_referent(pronoun, by_phrase, referents)
        weights, fits = {}, {}
        for referent in direct | inherited:
            allowed = _DISJOINT if referent in disjoint else 1.0
            pronoun.expected[referent] = allowed * (direct[referent] + inherited[referent])
            factor = allowed * pronoun.factors.get(referent, 1.0)
            if given := stated(referent, phrase.ref.sentence):
                fits[referent] = chain_fit = _STATED if given == phrase.gender else 0.0
            else:
                odds = max(-_SUREST, min(_SUREST, sign * femininity[referent]))
                fits[referent] = 2 / (1 + math.exp(-odds))  # 1 where nothing is known
                chain_fit = 1.0  # the earlier pronoun's chances allow for gender already
            direct[referent] *= factor
            weights[referent] = (
                direct[referent] * fits[referent] + factor * inherited[referent] * chain_fit
            )
        total = sum(weights.values())
        pronoun.referents = {r: w / total for r, w in weights.items() if w > _NEGLIGIBLE * total}
        # What comes through an earlier pronoun is no news about gender: that one has voted.
        for referent, prior in direct.items():
            rest = max(total - prior * fits[referent], _NEGLIGIBLE * total)
            votes[pronoun][referent] = sign * math.log1p(2 * prior / rest)
            femininity[referent] += votes[pronoun][referent]


def _priors_by_referent(
    pronoun: Pronoun, by_phrase: Mapping[Phrase, Pronoun], referents: Mapping[Phrase, Referent]
) -> tuple[dict[Referent, float], dict[Referent, float]]:
    """What each referent gets through its own phrases, and through earlier pronouns."""
    direct: dict[Referent, float] = defaultdict(float)
    inherited = defaultdict(float, {referents[pronoun.phrase]: pronoun.unbound})
    for phrase, prior in pronoun.priors:
        if phrase in by_phrase:
            for referent, chance in by_phrase[phrase].referents.items():
                inherited[referent] += prior * chance
        else:
            direct[referents[phrase]] += prior
    return direct, inherited


def _disjoint_referents(
    pronoun: Phrase,
    text: Text,
    by_phrase: Mapping[Phrase, Pronoun],
    referents: Mapping[Phrase, Referent],
) -> set[Referent]:
    disjoint = set()
    for other in text.phrases[pronoun.ref.sentence]:
        if other is not pronoun and are_disjoint(pronoun.node, other.node):
            if other not in by_phrase:
                disjoint.add(referents[other])
            elif other.ref < pronoun.ref:
                disjoint.add(by_phrase[other].best[0])
    return disjoint - {referents[pronoun]}
