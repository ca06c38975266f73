"""A survey's entries and questions about terms and names."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from difflib import SequenceMatcher

import regex

from docdecoder.analysis.syntax import Sentence
from docdecoder.analysis.words import without_accents
from docdecoder.core.project import Project, Question, Term, name_key
from docdecoder.features.glossary.occurrences import count_uses
from docdecoder.formats.side.unusable import is_placeholder
from docdecoder.languages.base import Language
from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.registry import language_of
from docdecoder.pipeline.project.sightings import LEAST_USES, TermSighting, ask, times

_MOST_TERMS = 40  # that one survey adds
_ALIKE = 0.6  # difflib's ratio for two forms of one name
_COMPLEMENT = r"(?: \p{Ll}{1,3}\b)+[ '’]\p{L}{4,}"  # "aux Mouettes"


def survey_terms(
    project: Project, uses: Sequence[TermSighting], people: Container[str], language: str
) -> tuple[list[Term], list[Question]]:
    """`people` has the words of people's names."""
    listed = set(map(name_key, (*(one.source for one in project.terms), *project.ignored)))
    by_term = defaultdict(list)
    for use in uses:
        is_person = use.source.split()[-1] in people
        if name_key(use.source) not in listed and not (is_person and " " in use.source):
            by_term[name_key(use.source)].append(use)
    found, questions = [], []
    recurring = (own for own in by_term.values() if len(own) >= LEAST_USES)
    for own in sorted(recurring, key=len, reverse=True):
        ((source, _),) = Counter(one.source for one in own).most_common(1)
        seen = [target for target, _ in Counter(one.target for one in own).most_common() if target]
        # People are listed apart, but a language may have its own form of a name: Hérode.
        if source in people and not (seen and _is_other_form(source, seen[0])):
            continue
        drafted = {one.spot: one.draft for one in own if one.draft}
        if seen and (
            target := _settled(source, seen[0], [*drafted.values()], language_of(language))
        ):
            found.append(Term(source, target, times(len(drafted), next(iter(drafted)))))
        elif " " in source and source.split()[-1].lower() in word_list("en"):
            choices = " or ".join(f"“{target}”" for target in seen[:3]) or "its translation"
            questions.append(ask("term", source, choices, [one.spot for one in own]))
    return found[:_MOST_TERMS], questions


def _is_other_form(name: str, target: str) -> bool:
    likeness = SequenceMatcher(None, name, without_accents(target)).ratio()
    return target != name and target.istitle() and likeness >= _ALIKE


def _settled(source: str, usual: str, drafts: Sequence[Sentence], language: Language) -> str:
    """The translation that all the drafts have; empty if there is none."""
    if is_placeholder(source, usual) or not all(count_uses(usual, one, language) for one in drafts):
        return ""
    if usual == source:  # one use is enough to show that a name is kept
        return usual
    if len(drafts) < LEAST_USES:
        return ""
    if len(usual.split()) >= len(source.split()) or language.joins_compounds:
        return usual
    # Links often miss a complement, which shows by always following the noun.
    matches = (regex.search(rf"\b{regex.escape(usual)}{_COMPLEMENT}", one.text) for one in drafts)
    longer, *others = {one[0] if one else "" for one in matches}
    return "" if others else longer or usual
