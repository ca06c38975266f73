"""What speaks for and against giving a word the gender of the person whom it is taken to mean."""

import math
from collections import defaultdict
from collections.abc import Mapping

from docdecoder.analysis.english.entities import Mention, Person
from docdecoder.analysis.english.lexicon import PRONOUN_GENDERS, animacy, usual_gender
from docdecoder.analysis.syntax import Word, WordRef
from docdecoder.core.document import PersonGender
from docdecoder.core.logistic import log_odds
from docdecoder.features.context import FeatureContext
from docdecoder.languages.forms import Gender, Reading

NATURAL: dict[Gender | None, PersonGender] = {"Fem": "female", "Masc": "male"}
_CLEAR = 0.85  # the confidence from which evidence is beyond any judge
_BEYOND_NAMES = 0.98  # and that from which it is beyond a first name, which is only a custom
_NEAR = 2  # sentences
_ONE_VOICE = 10  # likewise


def is_clear(person: Person, mention: Mention) -> bool:
    return person.evidence is None or mention.confidence >= _CLEAR


def first_name_gender(person: Person) -> PersonGender | None:
    """A lone name may be a surname."""
    first, *rest = person.name.split() or [""]
    return usual_gender(first.lower()) if rest and first.istitle() else None


def name_signals(person: Person) -> dict[str, float]:
    if not (usual := first_name_gender(person)):
        return {}
    return {"name agrees" if usual == person.gender else "name differs": 1.0}


def word_signals(source: Word, reading: Reading) -> dict[str, float]:
    is_noun = source.upos == "NOUN"
    return {
        "person noun": is_noun and animacy(source.lemma.lower()) == "person",
        "other noun": is_noun and animacy(source.lemma.lower()) == "thing",
        "name": source.upos == "PROPN",
        "he or she": source.form.lower() in PRONOUN_GENDERS,
        "verb": source.upos == "VERB",
        "added pronoun": source.upos != "PRON" and reading.upos in ("PRON", "DET"),
        "other class": source.upos != reading.upos and reading.upos == "NOUN",
        "apposition": source.deprel == "appos",
        "oblique": source.deprel.startswith(("obl", "nmod")),
        "plural": reading.number == "Plur",
        "clash": reading.clashes,
        "guessed": reading.guessed,
    }


class PersonSignals:
    """`readings` are the translations of a person's mentions, and `gender` is the person's."""

    def __init__(
        self,
        context: FeatureContext,
        person: Person,
        gender: Gender,
        readings: Mapping[Mention, Reading],
    ) -> None:
        self._context = context
        self._person = person
        self._gender = gender
        self._own = {mention.word for mention in person.mentions}
        # The sentences in which the translation had to choose a gender, by whether it agrees.
        self._choices: dict[bool, set[int]] = {True: set(), False: set()}
        for mention, reading in readings.items():
            if reading.gender and context.word(mention.word).form.lower() not in PRONOUN_GENDERS:
                self._choices[reading.allows(gender)].add(mention.word.sentence)

    def words_in(self, sentence: int) -> frozenset[int]:
        cast = self._context.once(_cast)[sentence]
        return frozenset(word.word for _, word in cast if word in self._own)

    def shared(self, mention: Mention) -> dict[str, float]:
        """What speaks for the person's gender, wherever the person is mentioned."""
        person, evidence = self._person, self._person.evidence
        signals = {
            "to masculine": float(self._gender == "Masc"),
            "agreeing": math.log1p(len(self._choices[True] - {mention.word.sentence})),
        }
        if evidence is None or mention.is_participant:
            return signals
        return signals | {
            "full name": " " in person.name and not is_clear(person, mention),
            "by noun": self._context.word(evidence).upos == "NOUN",
            "crowd at evidence": math.log1p(
                len(self._others(evidence.sentence - 1, evidence.sentence))
            ),
        }

    def of(self, mention: Mention) -> dict[str, float]:
        """What speaks for this mention being of that person."""
        person, sentence, evidence = self._person, mention.word.sentence, self._person.evidence
        signals = {"evidence": log_odds(mention.confidence)}
        distance = abs(evidence.sentence - sentence) if evidence else 0
        if mention.is_participant:  # its confidence holds all the doubt about who is meant
            # A talk quotes without marks, so far from its evidence a narrator may be another.
            is_far = mention.is_narrated and distance > _ONE_VOICE
            return signals | {"far narrator" if is_far else "participant": 1}
        signals["crowd"] = math.log1p(len(self._others(sentence, sentence)))
        if evidence is None:
            return signals
        if mention.confidence < _BEYOND_NAMES:
            signals |= name_signals(person)
        near = self._others(sentence - _NEAR, sentence + _NEAR)
        return signals | {
            "same sentence": distance == 0,
            "far": distance > _NEAR,
            "unclear": not is_clear(person, mention),
            "other gender near": any(one.gender not in (None, person.gender) for one in near),
        }

    def _others(self, first: int, last: int) -> list[Person]:
        """Those whom a word or a clue could be about instead."""
        cast = self._context.once(_cast)
        near = (pair for at in range(first, last + 1) for pair in cast[at])
        return list({id(one): one for one, word in near if word not in self._own}.values())


def _cast(context: FeatureContext) -> dict[int, list[tuple[Person, WordRef]]]:
    """By sentence, each word that stands for somebody."""
    cast = defaultdict(list)
    for person in context.people:
        for mention in person.mentions:
            cast[mention.word.sentence].append((person, mention.word))
    return cast
