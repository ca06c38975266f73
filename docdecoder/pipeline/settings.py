"""Whether the names, speakers and segments of the flags match anything.

A project's entries need not, as no chapter has all the people of its book.
"""

import unicodedata
from collections.abc import Iterable

import regex

from docdecoder.analysis.english import lexicon
from docdecoder.core.formality import PairSetting
from docdecoder.core.project import Character
from docdecoder.features.context import FeatureContext
from docdecoder.pipeline.tasks import Task

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_ARTICLES = {"the", "a", "an"}
_SAME_PERSON = {"i": lexicon.FIRST_PERSON, "you": lexicon.SECOND_PERSON, "we": {"we", "us"}}


def matched_settings(task: Task, context: FeatureContext) -> dict[str, bool]:
    """By a description of the setting."""
    matched = _matched_pairs(context)
    if task.genders:
        segments = task.document.segments
        words = words_in(f"{one.text} {one.speaker or ''}" for one in segments)
        for given in task.genders:
            names = (context.project.person(given.name) or Character(given.name)).names
            is_met = any(is_named(name, words) for name in names)
            matched[f"the name '{given.name}', whose gender is given,"] = is_met
            if given.segment is not None:
                place = f"segment {given.segment + 1} of document {task.document.id}"
                matched[f"{place}, where a gender is given,"] = given.segment < len(segments)
    return matched


def _matched_pairs(context: FeatureContext) -> dict[str, bool]:
    """Whether the speaker of each says anything to its listener."""
    if not (flags := [one for one in context.project.pairs if one.is_flag]):
        return {}
    exchanges = (context.resolver.exchange(place) for place in context.places())
    pairs = {(one.speaker.known_as, one.listener.known_as) for one in exchanges}
    met = {one[:2] for pair in pairs if (one := context.project.pair(*pair))}
    return {str(PairSetting(*one[:3])): one[:2] in met for one in flags}


def words_in(texts: Iterable[str]) -> set[str]:
    return set(_WORD.findall(unicodedata.normalize("NFC", " ".join(texts)).lower()))


def is_named(name: str, words: set[str]) -> bool:
    """A part is enough, as the text may have "Kim" for "Dr Kim Lee"."""
    parts = words_in([name])
    telling = {part for part in parts - _ARTICLES if not lexicon.is_title(part)} or parts
    return any(not words.isdisjoint(_SAME_PERSON.get(part, [part])) for part in telling)
