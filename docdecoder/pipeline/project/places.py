"""What a project says of one document's segments."""

from collections.abc import Sequence
from dataclasses import replace

from docdecoder.core.document import Segment
from docdecoder.core.project import EVERYBODY, Character, Lines, Place, Project
from docdecoder.pipeline.tasks import Task


def stated_lines(project: Project, task: Task) -> list[Lines]:
    """One for each segment, with people under their main names."""
    segments, nothing = task.document.segments, Lines(Place())
    if not project.lines:
        return [nothing] * len(segments)
    stated: list[Lines] = []
    for number, segment in enumerate(segments):
        labels = [f"segment {number + 1}", *(one.label for one in segment.locations)]
        places = list(map(Place.parse, labels))  # in a book, they name its parts
        places += [one._replace(file=task.name) for one in places]
        here = [one for one in project.lines if any(map(one.place.covers, places))]
        talk = next((one for one in reversed(here) if one.speaker or one.listener), nothing)
        speaker, listener = map(project.main_name, (talk.speaker, talk.listener))
        if number and talk.place.unit == "cue" and _is_reply(segments[number - 1], segment):
            speaker, listener = stated[-1].listener, stated[-1].speaker
        who = dict(pair for one in here for pair in one.who)
        stated.append(Lines(talk.place, speaker, listener, tuple(who.items())))
    return stated


def _is_reply(before: Segment, segment: Segment) -> bool:
    """The second voice within one cue."""
    return segment.voice == "new" and segment.locate(0) == before.locate(len(before.text))


def document_project(project: Project, lines: Sequence[Lines]) -> Project:
    """With an entry among its people for everybody whom it names, and for each `who` in force."""
    names = [name for one in project.pairs for name in one[:2] if name != EVERYBODY]
    names += [name for one in lines for name in (one.speaker, one.listener) if name]
    unlisted = (Character(one) for one in dict.fromkeys(names) if not project.person(one))
    meant = (
        (project.person(name) or Character(name))._replace(also=(words,), segment=number)
        for number, one in enumerate(lines)
        for words, name in one.who
    )
    return replace(project, people=(*project.people, *unlisted, *meant))
