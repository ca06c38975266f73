"""Who is who in a document, from the pointers of its passages."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.coref.scenes import Pointers
from docdecoder.analysis.english.lexicon import neutral_noun, usual_gender
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.core.document import PersonGender

# The user names the people that the text is about. That settles a toss-up, by this factor, but
# never draws a pronoun from somebody else to whom it probably belongs.
_STATED, _TOSS_UP = 30.0, 0.65
# A factor on the only person that the text has brought in, for a "she" or "the woman". The network
# learnt from excerpts of crowded texts, in which those may well be somebody who was named earlier.
_ONLY_PERSON = 6.0
# A factor on somebody whose first name is unusual for a word's gender. It tells who is meant where
# the text is in doubt, and is too weak to overrule a plain one.
_AGAINST_NAME = 0.1
_NEGLIGIBLE = 0.002

# The gender that the user gives a referent in a sentence.
Stated = Callable[[Referent, int], PersonGender | None]


@dataclass(eq=False)
class Pronoun:
    """A he or she. Its own referent stands for someone whom the text has not named."""

    phrase: Phrase
    expected: dict[Referent, float]  # by the English alone
    referents: dict[Referent, float]  # with what else is known

    @property
    def best(self) -> tuple[Referent, float]:
        return max(self.referents.items(), key=lambda item: item[1])

    def weigh(self, factors: Mapping[Referent, float]) -> None:
        self.referents = _weighed(self.referents, factors)

    def news(self, referent: Referent) -> float:
        """The factor by which the odds of a referent have changed since the network's answer."""
        if referent not in self.expected:
            return 1.0
        return _odds(self.referents[referent]) / _odds(self.expected[referent])


def _weighed(
    chances: Mapping[Referent, float], factors: Mapping[Referent, float]
) -> dict[Referent, float]:
    weights = {one: chance * factors.get(one, 1.0) for one, chance in chances.items()}
    total = sum(weights.values())
    return {one: weight / total for one, weight in weights.items()}


def _odds(chance: float) -> float:
    return (chance + _NEGLIGIBLE) / (1 - chance + _NEGLIGIBLE)


def link_pronouns(
    pointers: Sequence[Pointers], referents: Mapping[Phrase, Referent], stated: Stated
) -> dict[Phrase, Pronoun]:
    """One whose passage has no noun for it goes where the pronouns before it went."""
    pronouns: dict[Phrase, Pronoun] = {}
    prior = _priors(referents)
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
        expected = _weighed(chances, {one: prior(phrase, one) for one in chances})
        pronoun = pronouns[phrase] = Pronoun(phrase, expected, dict(expected))
        given = {one: own for one in chances if (own := stated(one, phrase.ref.sentence))}
        pronoun.weigh({one: 0.0 for one, own in given.items() if own != phrase.gender})
        if pronoun.best[1] < _TOSS_UP:
            pronoun.weigh(dict.fromkeys(given, _STATED))
    return pronouns


def _priors(referents: Mapping[Phrase, Referent]) -> Callable[[Phrase, Referent], float]:
    """What the network cannot see of a gendered word and somebody whom it may stand for."""
    only_person = _only_people(referents)

    def prior(word: Phrase, person: Referent) -> float:
        usual = usual_gender(person.name[0]) if person.name and not person.gender else None
        is_unusual = usual not in (None, word.gender or referents[word].gender)
        is_only = person in only_person.get(word, ())
        return _AGAINST_NAME**is_unusual * _ONLY_PERSON**is_only

    return prior


def _only_people(referents: Mapping[Phrase, Referent]) -> dict[Phrase, list[Referent]]:
    """For each word that needs somebody to stand for, the one person before it if there is one."""
    found: dict[Phrase, list[Referent]] = {}
    people: dict[Referent, tuple[str, ...]] = {}  # with their words, which a headline repeats
    for phrase in sorted(referents, key=lambda one: one.ref):
        if len(set(people.values())) > 1:
            break
        if phrase.is_he_or_she or _is_the_woman(phrase):
            found[phrase] = list(people)
        if phrase.kind != "pronoun" and not phrase.plural and referents[phrase].is_person:
            people.setdefault(referents[phrase], phrase.words)
    return found


def _is_the_woman(phrase: Phrase) -> bool:
    """Or "the old man": a definite noun that says no more than a pronoun does."""
    is_plain = phrase.kind == "noun" and neutral_noun(phrase.words[0]) == "person"
    return is_plain and phrase.gender is not None and phrase.determiner == "the"


def gendered_words(
    pointers: Sequence[Pointers],
    text: Text,
    referents: Mapping[Phrase, Referent],
    pronouns: Mapping[Phrase, Pronoun],
) -> Iterator[tuple[Phrase, Phrase, float]]:
    """Each mention, a phrase that shows its likelier gender, and the chance of that gender."""
    prior = _priors(referents)

    def news(shown: Phrase, own: Referent) -> float:
        return prior(shown, own) * (pronouns[shown].news(own) if shown in pronouns else 1.0)

    for mention, shown, _, _ in pointers:
        own = referents[mention]
        weights = {one: chance * news(one, own) for one, chance in shown.items()}
        total = sum(weights.values()) + max(1 - sum(shown.values()), 0.0)
        # Two names are two people, as are two who are in one sentence, and a pronoun has only one.
        beside = {referents[p] for p in text.phrases[mention.ref.sentence] if p.kind != "pronoun"}
        by_gender: dict[PersonGender | None, list[Phrase]] = defaultdict(list)
        for one in weights:
            other = pronouns[one].best[0] if one in pronouns else own
            if other is own or not (other in beside or (own.name and other.name)):
                by_gender[one.gender or referents[one].gender].append(one)
        if by_gender:
            words = max(by_gender.values(), key=lambda own: sum(weights[one] for one in own))
            best = max(words, key=lambda one: weights[one])
            yield mention, best, sum(weights[one] for one in words) / total
