"""Whether the names, speakers and segments that the user has given match anything."""

import unicodedata

import regex

from docdecoder.analysis.english import lexicon
from docdecoder.core.document import GivenGender
from docdecoder.features.address.feature import pairs_found
from docdecoder.features.context import FeatureContext
from docdecoder.pipeline.tasks import Task

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_ARTICLES = {"the", "a", "an"}
_SAME_PERSON = {"i": lexicon.FIRST_PERSON, "you": lexicon.SECOND_PERSON, "we": {"we", "us"}}


def matched_settings(task: Task, context: FeatureContext) -> dict[str, bool]:
    """By a description of the setting."""
    matched = pairs_found(context)
    if task.genders:
        segments = task.document.segments
        words = set().union(*(_words(f"{one.text} {one.speaker or ''}") for one in segments))
        for given in task.genders:
            matched[f"the name '{given.name}', whose gender is given,"] = _is_named(given, words)
            if given.segment is not None:
                place = f"segment {given.segment + 1} of document {task.document.id}"
                matched[f"{place}, where a gender is given,"] = given.segment < len(segments)
    return matched


def _words(text: str) -> set[str]:
    return set(_WORD.findall(unicodedata.normalize("NFC", text).lower()))


def _is_named(given: GivenGender, words: set[str]) -> bool:
    """A part is enough, as the text may have "Kim" for "Dr Kim Lee"."""
    parts = _words(given.name)
    telling = {part for part in parts - _ARTICLES if not lexicon.is_title(part)} or parts
    return any(not words.isdisjoint(_SAME_PERSON.get(part, [part])) for part in telling)
