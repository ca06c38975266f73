"""A survey's entries and questions about who addresses whom how."""

from collections import defaultdict
from collections.abc import Sequence

from docdecoder.core.project import Pair, Place, Question
from docdecoder.pipeline.project.people import PeopleSurvey
from docdecoder.pipeline.project.sightings import (
    LEAST_USES,
    NARRATOR,
    READER,
    AddressUse,
    ask,
    times,
)

_TO_READER = 1 / 4  # of all "you"s; fewer are more likely talk whose marks we have missed


def survey_pairs(
    people: PeopleSurvey, uses: Sequence[AddressUse]
) -> tuple[list[Pair], list[Question]]:
    unsettled = _by_pair(people, uses)
    found, questions = [], []
    for (speaker, listener), own in list(unsettled.items()):
        drafted = [one for one in own if one.register]
        register, *others = {one.register for one in drafted} or [None]
        if register and not others and len(drafted) >= LEAST_USES:
            evidence = f"“{drafted[0].wording}”, {times(len(drafted), drafted[0].spot)}"
            found.append(Pair(speaker, listener, register, evidence))
            del unsettled[speaker, listener]
    while unsettled:  # most people answer as they are spoken to, so one question serves both
        names, own = unsettled.popitem()
        replies = unsettled.pop(names[::-1], [])
        subject = " <> ".join(sorted(names)) if replies else " > ".join(names)
        spots = [one.spot for one in (*own, *replies)]
        questions.append(ask("address", subject, "formal or informal", spots))
    if len({one.manner for one in (*people.project.pairs, *found)}) > 1:  # else any speaker will do
        spots = [one.spot for one in uses if not one.speaker and Place.parse(one.spot.place).unit]
        questions += [ask("speaker", one.place, "SPEAKER > LISTENER", [one]) for one in spots]
    return found, questions


def _by_pair(
    people: PeopleSurvey, uses: Sequence[AddressUse]
) -> dict[tuple[str, str], list[AddressUse]]:
    """Those of the pairs that the project does not have."""
    pairs = defaultdict(list)
    for use in uses:
        if use.speaker and use.listener:
            names = people.name(use.speaker), people.name(use.listener)
            if all(names) and names[0] != names[1] and not people.project.pair(*names):
                pairs[names].append(use)
    reader = people.name(NARRATOR), people.name(READER)
    if len(pairs.get(reader, ())) < _TO_READER * len(uses):
        pairs.pop(reader, None)
    return pairs
