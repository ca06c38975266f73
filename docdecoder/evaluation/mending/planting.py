"""Planting errors of gender in a right translation."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from docdecoder.analysis.english.lexicon import PRONOUN_GENDERS
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Document, TranslatedSegment, apply_replacements
from docdecoder.features.gender import open_mentions
from docdecoder.features.gender_hints import telling_mentions
from docdecoder.languages.forms import Edit, Gender
from docdecoder.pipeline.propose.edits import merge_edits
from docdecoder.pipeline.state import DocumentState

_CLASH_SHARE = 0.15  # of a person's errors, in which only the first word changes
_SAME_NOUN = 0.3  # the probability of a link from which a sentence's pronouns go wrong together


class PlantedError(NamedTuple):
    kind: str  # "pronoun", "gender" or "clash"
    word: WordRef
    right: str  # the sentence before it was planted
    wrong: str
    to_default: bool  # it is the gender that systems fall back on
    places: int  # in its sentence, of which one was drawn


@dataclass(frozen=True)
class PlantedDocument:
    document: Document
    errors: dict[int, PlantedError]  # by sentence


def plant_errors(
    job: DocumentState, share: float = 0.5, *, hinted: bool = False
) -> PlantedDocument:
    """One in each of a share of the sentences that have a place for one, always the same.

    With `hinted`, people whose gender only their translation or first name shows get errors too.
    """
    chance = random.Random(job.annealer.stream[1])
    possible: dict[int, list[PlantedError]] = {}
    for error in (*_pronoun_errors(job, chance), *_person_errors(job, chance, hinted)):
        own = possible.setdefault(error.word.sentence, [])
        if all(other.wrong != error.wrong for other in own):
            own.append(error)
    errors = {
        sentence: chance.choice(own)._replace(places=len(own))
        for sentence, own in possible.items()
        if chance.random() < share
    }
    texts = [
        TranslatedSegment(errors[number].wrong if number in errors else pool.seed.text)
        for number, pool in enumerate(job.pools)
    ]
    drafts = (segment.text for segment in job.passage.join(texts, job.context.language))
    return PlantedDocument(job.task.document.with_drafts(drafts), errors)


def _pronoun_errors(job: DocumentState, chance: random.Random) -> Iterator[PlantedError]:
    genders = job.context.target.pronouns.genders
    chains: dict[tuple[int, WordRef], list[WordRef]] = {}
    for anaphor in job.unscreened.anaphors:
        noun, probability = anaphor.antecedents[0]
        key = anaphor.word.sentence, noun if probability >= _SAME_NOUN else anaphor.word
        chains.setdefault(key, []).append(anaphor.word)
    for words in chains.values():
        seed = job.pools[words[0].sentence].seed
        reading = seed.reading(words[0].word)
        if reading is None or reading.gender is None:
            continue
        gender = chance.choice([other for other in genders if other != reading.gender])
        anchors = [anchor for word in words if (anchor := seed.anchor(word.word)) is not None]
        regender = seed.language.morphology.regender_pronoun
        if edit := merge_edits(regender(seed.sentence, at, gender) or () for at in anchors):
            is_default = gender == job.context.target.pronouns.default_gender
            yield _error("pronoun", words[0], seed.text, edit, is_default)


def _person_errors(
    job: DocumentState, chance: random.Random, hinted: bool
) -> Iterator[PlantedError]:
    """Someone of whose gender nothing is known can only be given a clash."""
    context = job.unscreened
    known = [one.word for person in context.people if person.gender for one in person.mentions]
    if hinted:
        known += [one.word for own in context.once(telling_mentions) for one in own]
    settled = set(known)
    unknown = dict.fromkeys(one for one in open_mentions(context) if one not in settled)
    for word in (*known, *unknown):
        seed = job.pools[word.sentence].seed
        reading, anchor = seed.reading(word.word), seed.anchor(word.word)
        if reading is None or anchor is None or reading.fixed or reading.gender in (None, "Neut"):
            continue
        if job.context.word(word).form.lower() in PRONOUN_GENDERS:
            continue  # no translator takes "she" for a man
        gender: Gender = "Fem" if reading.gender == "Masc" else "Masc"
        if edit := seed.language.morphology.regender_person(seed.sentence, anchor, gender):
            can_clash = reading.upos == "NOUN" and len(edit) > 1
            if can_clash and (word in unknown or chance.random() < _CLASH_SHARE):
                yield _error("clash", word, seed.text, edit[:1], to_default=False)
            elif word not in unknown:
                yield _error("gender", word, seed.text, edit, gender == "Masc")


def _error(kind: str, word: WordRef, text: str, edit: Edit, to_default: bool) -> PlantedError:
    return PlantedError(kind, word, text, apply_replacements(text, edit), to_default, places=1)
