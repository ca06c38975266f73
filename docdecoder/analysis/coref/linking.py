"""Who is who in a document, from the pointers of its passages."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.coref.pointers import Pointers
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.core.document import PersonGender

# The user names the people that the text is about. That settles a toss-up, by this factor, but
# never draws a pronoun from somebody else to whom it probably belongs.
_STATED, _TOSS_UP = 30.0, 0.65
# A factor on the only person that the text has brought in. The network learnt from excerpts of
# crowded texts, in which a pronoun may well stand for somebody who was named earlier.
_ONLY_PERSON = 6.0
_NEGLIGIBLE = 0.002

# The gender that the user gives a referent in a sentence.
Stated = Callable[[Referent, int], PersonGender | None]


@dataclass(eq=False)
class Pronoun:
    """A he or she. Its own referent stands for someone whom the text has not named."""

    phrase: Phrase
    expected: dict[Referent, float]  # by the network alone
    referents: dict[Referent, float]  # with what else is known

    @property
    def best(self) -> tuple[Referent, float]:
        return max(self.referents.items(), key=lambda item: item[1])

    def weigh(self, factors: Mapping[Referent, float]) -> None:
        weights = {one: p * factors.get(one, 1.0) for one, p in self.referents.items()}
        total = sum(weights.values())
        self.referents = {one: weight / total for one, weight in weights.items()}

    def news(self, referent: Referent) -> float:
        """The factor by which the odds of a referent have changed since the network's answer."""
        if referent not in self.expected:
            return 1.0
        return _odds(self.referents[referent]) / _odds(self.expected[referent])


def _odds(chance: float) -> float:
    return (chance + _NEGLIGIBLE) / (1 - chance + _NEGLIGIBLE)


def link_pronouns(
    pointers: Sequence[Pointers], referents: Mapping[Phrase, Referent], stated: Stated
) -> dict[Phrase, Pronoun]:
    """One whose passage has no noun for it goes where the pronouns before it went."""
    pronouns: dict[Phrase, Pronoun] = {}
    people = _first_people(referents)
    for phrase, _, nouns, earlier in pointers:
        if not phrase.is_he_or_she or phrase in pronouns:  # its first passage has most before it
            continue
        chances: dict[Referent, float] = defaultdict(float)
        for noun, chance in nouns.items():
            chances[referents[noun]] += chance
        rest = max(1 - sum(nouns.values()), _NEGLIGIBLE)
        unseen: dict[Referent, float] = defaultdict(float)
        for other in earlier.keys() & pronouns.keys():
            for referent, chance in pronouns[other].referents.items():
                if chances.get(referent, 0.0) < _NEGLIGIBLE < chance:
                    unseen[referent] += earlier[other] * chance
        alone = max(1 - sum(earlier.values()), _NEGLIGIBLE)
        unseen[referents[phrase]] += alone
        for referent, share in unseen.items():
            chances[referent] += rest * share / sum(unseen.values())
        pronoun = pronouns[phrase] = Pronoun(phrase, dict(chances), dict(chances))
        if len(known := [one for one in people if one.phrases[0].ref < phrase.ref]) == 1:
            pronoun.weigh({known[0]: _ONLY_PERSON})
        given = {one: own for one in chances if (own := stated(one, phrase.ref.sentence))}
        pronoun.weigh({one: 0.0 for one, own in given.items() if own != phrase.gender})
        if pronoun.best[1] < _TOSS_UP:
            pronoun.weigh(dict.fromkeys(given, _STATED))
    return pronouns


def _first_people(referents: Mapping[Phrase, Referent]) -> list[Referent]:
    """The first two that a noun or a name brings in."""
    phrases = (one for one in referents if one.kind != "pronoun" and not one.plural)
    people = dict.fromkeys(referents[one] for one in phrases if referents[one].is_person)
    return list(people)[:2]


def gendered_words(
    pointers: Sequence[Pointers],
    text: Text,
    referents: Mapping[Phrase, Referent],
    pronouns: Mapping[Phrase, Pronoun],
) -> Iterator[tuple[Phrase, Phrase, float]]:
    """Each mention, a phrase that shows its likelier gender, and the chance of that gender."""
    for mention, shown, _, _ in pointers:
        own = referents[mention]
        weights = {
            one: chance * (pronouns[one].news(own) if one in pronouns else 1.0)
            for one, chance in shown.items()
        }
        total = sum(weights.values()) + max(1 - sum(shown.values()), 0.0)
        # Two who are named in one sentence are two people, and a pronoun stands for only one.
        beside = text.phrases[mention.ref.sentence]
        rivals = {referents[one] for one in beside if one.kind != "pronoun"} - {own}
        by_gender: dict[PersonGender | None, list[Phrase]] = defaultdict(list)
        for one in weights:
            if one not in pronouns or pronouns[one].best[0] not in rivals:
                by_gender[one.gender or referents[one].gender].append(one)
        if by_gender:
            words = max(by_gender.values(), key=lambda own: sum(weights[one] for one in own))
            best = max(words, key=lambda one: weights[one])
            yield mention, best, sum(weights[one] for one in words) / total
