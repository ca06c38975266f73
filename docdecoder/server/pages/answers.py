"""A project as the browser keeps it: a file, and the answers that were given over it."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import BaseModel

from docdecoder.core.project import (
    EVERYBODY,
    Character,
    Lines,
    Pair,
    Place,
    Project,
    Term,
    name_key,
)
from docdecoder.formats.side.unusable import is_placeholder
from docdecoder.pipeline.project.reading import read_project, read_question, with_answer


class KeptProject(BaseModel):
    file: str = ""
    # By "KIND: SUBJECT". The kinds are those of a file's questions, and "also" for other names.
    # An empty answer takes away what the file says.
    answers: dict[str, str] = {}

    def read(self, language: str) -> tuple[Project, list[str]]:
        """With a warning for each answer that makes no sense, as none may keep a document shut."""
        project, warnings = replace(read_project("the project", self.file), language=language), []
        terms: dict[str, Term | None] = {}  # there may be thousands, so they are filed at once
        for key, answer in self.answers.items():
            kind, _, subject = (part.strip() for part in key.partition(":"))
            try:
                if kind == "term":
                    terms.setdefault(subject.lower(), _term(subject, answer))
                elif kind == "also":
                    project = _with_names(project, subject, answer)
                else:
                    question = read_question(key)
                    project = with_answer(_without(project, kind, subject), question, answer)
            except ValueError as error:
                warnings.append(f"Your answer on “{subject}” is not used: {error}")
        kept = (one for one in project.terms if one.source.lower() not in terms)
        return replace(project, terms=(*kept, *filter(None, terms.values()))), warnings


def question_of(entry: Character | Pair | Term | Lines) -> str:
    """The key of the answer that takes an entry's place."""
    if isinstance(entry, Character):
        return f"gender: {entry.name}"
    if isinstance(entry, Pair):
        return f"address: {EVERYBODY if entry.is_general else ' > '.join(entry[:2])}"
    return f"term: {entry.source}" if isinstance(entry, Term) else f"speaker: {entry.place}"


def stated_questions(project: Project) -> Iterator[str]:
    entries: list[Character | Pair | Term] = [*project.people, *project.pairs, *project.terms]
    yield from (question_of(one) for one in entries if not one.found)
    yield from (f"also: {one.name}" for one in project.people if one.also and not one.found)
    yield from map(question_of, project.lines)


def _term(source: str, target: str) -> Term | None:
    if target and is_placeholder(source, target):
        raise ValueError(f"“{target}” is no translation")
    return Term(source, target) if target else None


def _without(project: Project, kind: str, subject: str) -> Project:
    if kind == "gender":
        own = project.person(subject)
        people = (one._replace(gender=None) if one is own else one for one in project.people)
        return replace(project, people=tuple(people))
    if kind == "speaker":
        place = Place.parse(subject)
        return replace(project, lines=tuple(one for one in project.lines if one.place != place))
    key = f"{kind}: {subject}".lower()
    pairs = (one for one in project.pairs if question_of(one).lower() != key)
    return replace(project, pairs=tuple(pairs))


def _with_names(project: Project, name: str, answer: str) -> Project:
    """Somebody who was listed under one of these names is the same person."""
    also = tuple(dict.fromkeys(filter(None, map(str.strip, answer.split(",")))))
    own = project.person(name) or Character(name)
    keys = {name_key(one) for one in (own.name, *also)}
    same = [one for one in project.people if name_key(one.name) in keys]
    known = next((one for one in (own, *same) if one.gender), own)
    others = (one for one in project.people if one not in same)
    return replace(project, people=(*others, known._replace(name=own.name, also=also)))
