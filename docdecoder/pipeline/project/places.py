"""What a project says of one document's segments."""

from dataclasses import replace

from docdecoder.core.project import EVERYBODY, Character, Lines, Place, Project
from docdecoder.pipeline.tasks import Task


def stated_lines(project: Project, task: Task) -> list[Lines]:
    """One for each segment, with people under their main names."""
    own = [one for one in project.lines if one.place.is_in(task.name)]
    stated = []
    for number, segment in enumerate(task.document.segments):
        here = [one for one in own if one.place.holds(number, segment)]
        talk = next((one for one in reversed(here) if one.speaker or one.listener), Lines(Place()))
        who = dict(pair for one in here for pair in one.who)
        names = map(project.main_name, (talk.speaker, talk.listener))
        stated.append(Lines(talk.place, next(names), next(names), tuple(who.items())))
    return stated


def document_project(project: Project, task: Task) -> Project:
    """With the task's genders, and an entry among its people for everybody whom it names."""
    project = project.with_genders(task.genders)
    lines = stated_lines(project, task)
    names = [name for one in project.pairs for name in one[:2] if name != EVERYBODY]
    names += [name for one in lines for name in (one.speaker, one.listener) if name]
    unlisted = (Character(one) for one in dict.fromkeys(names) if not project.person(one))
    meant = (
        (project.person(name) or Character(name))._replace(also=(words,), segment=number)
        for number, one in enumerate(lines)
        for words, name in one.who
    )
    return replace(project, people=(*project.people, *unlisted, *meant))
