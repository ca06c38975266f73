"""Pronouns that a translation has and the English lacks: "after leaving", "nachdem er ging"."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence

from docdecoder.analysis.english.grammar import (
    RELATIVE_PRONOUNS,
    SUBJECTS,
    described_by,
    subject_of,
)
from docdecoder.analysis.syntax import Sentence
from docdecoder.analysis.trees import Node
from docdecoder.languages.base import Language
from docdecoder.languages.forms import Reading
from docdecoder.languages.pronouns import Pronouns
from docdecoder.languages.registry import load_morphology


def find_added_pronouns(
    source: Sequence[Node],
    target: Sentence,
    linked: Mapping[int, Sequence[int]],
    taken: Container[int],
    language: Language,
) -> dict[int, int]:
    """Such pronouns, each by the English predicate whose subject it stands for."""
    morphology = load_morphology(language.code)
    free = {
        index: reading
        for index in _pronouns(target, language.pronouns)
        if index not in taken
        and (reading := morphology.read(target, index)).gender
        and reading.number == "Sing"
    }
    subjects = {
        node.index: subject
        for node in source
        if (node.upos == "VERB" and (subject := subject_of(node)))
        or ((node.upos == "ADJ" or node.children("cop")) and (subject := described_by(node)))
        if node.upos in ("VERB", "ADJ")
        and not any(own.upos == "PRON" and own is subject for own in node.children(*SUBJECTS))
        and not node.children("expl")
    }
    found: dict[int, int] = {}
    for predicate in subjects:
        for word in linked.get(predicate, ()):
            for pronoun in _own_pronouns(target, word):
                if pronoun in free and predicate not in found:
                    found[predicate] = pronoun
                    del free[pronoun]
    if (only := _only_subject(source)) is not None:
        waiting = [at for at, subject in subjects.items() if subject is only and at not in found]
        for pronoun, reading in free.items():
            if waiting and not _may_mean_other(
                language, target, pronoun, reading, linked.get(only.index, ())
            ):
                place = pronoun * len(source) / len(target.words)
                waiting.sort(key=lambda at: -abs(at - place))
                found[waiting.pop()] = pronoun
    return found


def _pronouns(target: Sentence, known: Pronouns) -> Iterator[int]:
    for index, word in enumerate(target.words):
        form = word.form.lower()
        is_owner = word.upos == "DET" and re.fullmatch(known.possessives, form)
        if is_owner or (form in known.he_or_she and word.deprel.startswith("nsubj")):
            yield index


def _own_pronouns(target: Sentence, predicate: int) -> list[int]:
    """The subject of a clause, or the owner of a noun that stands for one: "seine Abreise"."""
    word = target.words[predicate]
    if word.upos == "DET":
        return []
    head = word.head if word.deprel.startswith(("aux", "cop", "mark")) else predicate
    return [predicate, *target.children(head)]


def _only_subject(source: Sequence[Node]) -> Node | None:
    """The noun that all of a sentence's clauses are about, if no pronoun competes with it."""
    subjects = {
        node
        for node in source
        if (node.deprel in (*SUBJECTS, "expl", "csubj") and node.lemma not in RELATIVE_PRONOUNS)
        or (node.upos == "PRON" and node.feats.get("Person") == "3")
    }
    only = subjects.pop() if len(subjects) == 1 else None
    return only if only and only.upos != "PRON" else None


def _may_mean_other(
    language: Language, target: Sentence, pronoun: int, reading: Reading, own: Sequence[int]
) -> bool:
    """Whether a noun before the pronoun fits it, other than the subject and its roles."""
    for index, word in enumerate(target.words[:pronoun]):
        if word.upos == "NOUN" and index not in own:
            noun = load_morphology(language.code).read(target, index)
            is_role = not noun.fixed and not target.children(index, "det")
            fits = noun.gender in (reading.gender, reading.also) and noun.number == "Sing"
            is_their = reading.form.lower().startswith(language.pronouns.plural_possessives)
            if (fits or (is_their and noun.number == "Plur")) and not is_role:
                return True
    return False
