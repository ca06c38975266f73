"""From what a work's documents show to the entries and the open questions of its project."""

from collections import Counter
from dataclasses import replace

from docdecoder.core.project import Place, Project, Question, Quotes, name_key
from docdecoder.pipeline.project.pairs import survey_pairs
from docdecoder.pipeline.project.people import PeopleSurvey
from docdecoder.pipeline.project.sightings import LEAST_USES, Sightings, times
from docdecoder.pipeline.project.terms import survey_terms

_AGREED = 0.8  # the share of a draft's quotations that settles their style
_MOST_QUESTIONS = 20


def surveyed(project: Project, sightings: Sightings, language: str) -> Project:
    """The project with what is new in the sightings. None of its entries changes its value."""
    people = PeopleSurvey(replace(project, language=language), sightings)
    pairs, of_pairs = survey_pairs(people, sightings.address)
    terms, of_terms = survey_terms(project, sightings.terms, people.words, language)
    quotes = _quotes(sightings) if project.quotes == Quotes() else project.quotes
    project = replace(
        people.project,
        pairs=(*project.pairs, *pairs),
        terms=(*project.terms, *terms),
        quotes=quotes,
    )
    asked = {
        one[:2]: one for one in (*project.questions, *people.questions(), *of_pairs, *of_terms)
    }
    still_open = (one for one in asked.values() if _is_open(one, project))
    ranked = sorted(still_open, key=lambda one: -one.places)
    # A question with no places is the user's own.
    kept = (one for at, one in enumerate(ranked) if at < _MOST_QUESTIONS or not one.places)
    return replace(project, questions=tuple(kept))


def _quotes(sightings: Sightings) -> Quotes:
    votes = sum((Counter(own) for own, _ in sightings.quotes), Counter[str]())
    for style, count in votes.most_common(1):
        # Straight marks are what a keyboard gives, and no choice.
        if count >= max(LEAST_USES, _AGREED * votes.total()) and style != "straight":
            spot = next(spot for own, spot in sightings.quotes if own.get(style))
            return Quotes(style, times(count, spot))
    return Quotes()


def _is_open(question: Question, project: Project) -> bool:
    kind, subject = question[:2]
    if name_key(subject) in map(name_key, project.ignored):
        return False
    if kind == "address":
        speaker, _, listener = subject.replace("<>", ">").partition(">")
        return not project.pair(speaker.strip(), listener.strip())
    if kind == "term":
        return all(name_key(one.source) != name_key(subject) for one in project.terms)
    if kind == "speaker":
        place = Place.parse(subject)
        return not any(one.speaker and one.place.covers(place) for one in project.lines)
    person = project.person(subject)
    return person is None or (kind == "gender" and not person.gender)
