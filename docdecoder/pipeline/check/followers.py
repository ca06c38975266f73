"""The pronouns that have to change with a noun for a person."""

from collections.abc import Iterator

import regex

from docdecoder.analysis.english.lexicon import PRONOUN_GENDERS
from docdecoder.languages.forms import Edit, Gender, Reading
from docdecoder.languages.inflection.lexicon import OPPOSITE
from docdecoder.languages.registry import language_of
from docdecoder.pipeline.check.edited import Edited

_SHOWN_BY: dict[str, Gender] = {
    form: "Fem" if gender == "female" else "Masc" for form, gender in PRONOUN_GENDERS.items()
}
_OF_THINGS = ("it", "its", "itself", "this", "that", "one", "which")


def following_pronouns(edited: Edited) -> Iterator[tuple[int, Edit | None]]:
    """Each that the edit leaves in a noun's old gender, with the edit that mends it, if any."""
    for noun, gender in _regendered_nouns(edited):
        number = edited.old_reading(noun).number
        for index in range(noun + 1, len(edited.words)):
            reading = edited.old_reading(index)
            is_left = reading.gender == OPPOSITE[gender] and index not in edited.changed
            is_alike = is_left and reading.number == number and _is_personal(edited, index, reading)
            if is_alike and _stands_for(edited, index, noun, gender):
                mend = edited.morphology.regender_person(edited.before.sentence, index, gender)
                yield index, mend


def _regendered_nouns(edited: Edited) -> Iterator[tuple[int, Gender]]:
    """With their new genders. In "la juge", only the article shows it."""
    if edited.trial.kind != "gender":
        return
    heads = {edited.words[at].head for at in edited.changed if edited.words[at].deprel == "det"}
    for index in sorted(edited.changed | heads):
        old = edited.old_reading(index)
        is_noun = old.upos == "NOUN" and old.gender in OPPOSITE
        if is_noun and (new := edited.new_reading(index).gender) in OPPOSITE and new != old.gender:
            yield index, new


def _is_personal(edited: Edited, index: int, reading: Reading) -> bool:
    """A personal pronoun, or a possessive that shows its owner's gender."""
    word, language = edited.words[index], language_of(edited.before.language.code)
    pronouns, objects, form = language.pronouns, language.object_pronouns, word.form.lower()
    if pronouns.possessives and regex.fullmatch(pronouns.possessives, form):
        return True
    is_subject = form.rpartition("-")[2] in (*pronouns.he_or_she, *pronouns.other_subjects)
    is_object = word.upos == "VERB" or (objects is not None and form in objects.pronouns)
    return reading.upos == "PRON" and (is_subject or is_object)


def _stands_for(edited: Edited, pronoun: int, noun: int, gender: Gender) -> bool:
    linked = [node for node in edited.translated_by(pronoun) if node.upos == "PRON"]
    # A "her" that is translated as "ihn" owes that to the noun alone.
    if any(one.index in edited.own or _SHOWN_BY.get(one.form.lower()) == gender for one in linked):
        return True
    forms = {node.form.lower() for node in linked or edited.english}
    if any(form in _OF_THINGS or _SHOWN_BY.get(form) == OPPOSITE[gender] for form in forms):
        return False
    nouns = [edited.old_reading(at) for at in range(pronoun) if at not in (noun, *edited.changed)]
    has_rival = any(one.upos == "NOUN" and one.gender == OPPOSITE[gender] for one in nouns)
    has_evidence = gender in map(_SHOWN_BY.get, forms)
    return has_evidence or not (has_rival or any(one.upos == "PROPN" for one in nouns))
