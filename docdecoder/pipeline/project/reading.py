"""Reading a project file. docs/guide/project.md describes the format."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, cast, get_args

import tomlkit

from docdecoder.core.document import GivenGender, PersonGender
from docdecoder.core.errors import describe_unknown
from docdecoder.core.files import FilePath
from docdecoder.core.formality import Manner
from docdecoder.core.project import (
    EVERYBODY,
    Character,
    Lines,
    Pair,
    Place,
    Project,
    Question,
    QuestionKind,
    Quotes,
    Term,
    name_key,
)
from docdecoder.formats.side.genders import gender_named
from docdecoder.formats.side.toml import TomlFile
from docdecoder.formats.side.unusable import is_placeholder
from docdecoder.languages.quotations import QUOTE_STYLES
from docdecoder.languages.registry import LANGUAGES

PROJECT_VERSION = 1

Entry = Character | Pair | Term | Quotes | Lines

_MANNERS = {
    **{manner: manner for manner in get_args(Manner)},
    **dict.fromkeys(["vous", "sie", "usted"], "formal"),
    **dict.fromkeys(["tu", "du", "tú"], "informal"),
}
_HINT = re.compile(r"#\s*(?:(\d{1,9}) places?: )?(.*)")


def read_project(path: FilePath, text: str | None = None) -> Project:
    """With `text`, the path only names it. The answers to questions become stated entries."""
    file = TomlFile(path, text)
    file.check_version(
        "project", PROJECT_VERSION, ("version", "to", "ignore", "questions", *READERS)
    )
    entries: dict[str, list[Any]] = {section: [] for section in READERS}
    listed: dict[str, str] = {}
    try:
        for section, read in READERS.items():
            for key, value in file.section(section).items():
                entries[section] += read(key, value)
                if section == "people" and (first := listed.setdefault(name_key(key), key)) != key:
                    raise ValueError(f"'{key}' is already listed as '{first}'")
        section, key = "", "to"
        if (language := _text(file.table.get(key, ""), key).lower()) not in ("", *LANGUAGES):
            raise ValueError(describe_unknown("target language", language, LANGUAGES))
        key = "ignore"
        project = Project(
            language or None,
            people=tuple(entries["people"]),
            pairs=tuple(entries["address"]),
            terms=tuple(entries["terms"]),
            quotes=next(iter(entries["style"]), Quotes()),
            lines=tuple(entries["lines"]),
            ignored=_texts(file.table.get(key, []), key),
            questions=tuple(_open_questions(file)),
            path=str(path),
        )
        section = "questions"
        for key, value in file.section(section).items():
            project = with_answer(project, read_question(key), _text(value, "the answer"))
    except ValueError as error:
        raise file.error(key, str(error), section) from None
    return project


def read_question(key: str) -> Question:
    kind, _, subject = (part.strip() for part in _text(key).partition(":"))
    if kind not in get_args(QuestionKind) or not subject:
        kinds = ", ".join(get_args(QuestionKind))
        raise ValueError(f"a question is written 'KIND: SUBJECT', and its kinds are {kinds}")
    return Question(cast(QuestionKind, kind), subject)


def with_answer(project: Project, question: Question, answer: str) -> Project:
    """An empty answer leaves the question open. One that makes no sense is a ValueError."""
    kind, subject = question[:2]
    if not (answer := answer.strip()):
        return project
    still_open = tuple(one for one in project.questions if one[:2] != question[:2])
    project = replace(project, questions=still_open)
    if kind == "gender" or (kind == "who" and gender_named(answer)):
        return project.with_genders([GivenGender(subject, _gender(answer))])
    if kind == "who":
        known = project.person(answer) or Character(answer)
        named = known._replace(also=tuple(dict.fromkeys((*known.also, subject))))
        people = {one.name: one for one in (*project.people, named)}
        return replace(project, people=tuple(people.values()))
    if kind == "address":
        pairs = {one[:2]: one for one in (*project.pairs, *_pairs(subject, answer))}
        return replace(project, pairs=tuple(pairs.values()))
    if kind == "term":
        terms = {one.source: one for one in (*project.terms, *_terms(subject, answer))}
        return replace(project, terms=tuple(terms.values()))
    return replace(project, lines=(*project.lines, *_lines(subject, answer)))


def _open_questions(file: TomlFile) -> Iterator[Question]:
    """Their hints are comments, which only tomlkit keeps."""
    blank = [key for key, value in file.section("questions").items() if value == ""]
    table: Any = tomlkit.parse(file.text)["questions"] if blank else {}
    for key in blank:
        try:
            question = read_question(key)
        except ValueError as error:
            raise file.error(key, str(error), "questions") from None
        hint = _HINT.match(table[key].trivia.comment)
        yield question._replace(places=int(hint[1] or 0), hint=hint[2]) if hint else question


def _people(key: str, value: Any) -> list[Character]:
    gender, found, others = _fields(key, value, "gender", "also")
    also = _texts(others.get("also", []), "also")
    return [Character(_text(key), _gender(gender) if gender else None, also, found)]


def _pairs(key: str, value: Any) -> list[Pair]:
    manner, found, _ = _fields(key, value, "register")
    if manner.lower() not in _MANNERS:
        raise ValueError(describe_unknown("register", manner, get_args(Manner)))
    pair = Pair(EVERYBODY, EVERYBODY, _MANNERS[manner.lower()], found)
    if name_key(key) == EVERYBODY:
        return [pair]
    names = [_text(name) for name in re.split("<?>", key)]
    if len(names) != 2 or not all(names):
        raise ValueError(
            f"write 'SPEAKER > LISTENER', or 'ONE <> OTHER' for both ways, not '{key}'"
        )
    orders = [names, names[::-1]] if "<>" in key else [names]
    return [pair._replace(speaker=speaker, listener=listener) for speaker, listener in orders]


def _terms(key: str, value: Any) -> list[Term]:
    target, found, _ = _fields(key, value, "use")
    if not target or is_placeholder(key, target):
        raise ValueError(f"'{key}' needs a translation; give one, or delete the entry")
    return [Term(_text(key), target, found)]


def _style(key: str, value: Any) -> list[Quotes]:
    if key != "quotes":
        raise ValueError(describe_unknown("key", key, ["quotes"]))
    style, found, _ = _fields(key, value, "use")
    if style not in (styles := ("auto", "keep", *QUOTE_STYLES)):
        raise ValueError(describe_unknown("style of quotation marks", style, styles))
    return [Quotes(style, found)]


def _lines(key: str, value: Any) -> list[Lines]:
    place = Place.parse(_text(key))
    if place.first > place.last or (not place.unit and re.search(r"[,:] ?\w+ \d", key)):
        raise ValueError(f"a place is written like 'ep1.srt, cues 12-15' or 'line 4', not '{key}'")
    if isinstance(value, str):
        value = dict(zip(("speaker", "listener"), value.split(">", 1), strict=False))
    speaker, _, others = _fields(key, value, "speaker", "listener", "who")
    listener, who = _text(others.get("listener", ""), "listener"), others.get("who", {})
    if not isinstance(who, dict):
        raise ValueError("""'who' is written like { "the nurse" = "Ben" }""")
    meant = tuple((_text(words), _text(name, words)) for words, name in who.items())
    return [Lines(place, speaker, listener, meant)]


READERS: Mapping[str, Callable[[str, Any], list[Any]]] = {
    "people": _people,
    "address": _pairs,
    "terms": _terms,
    "style": _style,
    "lines": _lines,
}


def _fields(key: str, value: Any, main: str, *others: str) -> tuple[str, str, dict[str, Any]]:
    """An entry's value, its evidence and its fields. A bare value is a stated one.

    `found` begins with the value that was found, so an entry that the user has changed is stated.
    """
    if not _text(key):
        raise ValueError("an entry has no name")
    fields = value if isinstance(value, dict) else {main: value}
    for name in fields.keys() - {main, "found", *others}:
        raise ValueError(describe_unknown("field", name, [main, "found", *others]))
    own, found = _text(fields.get(main, ""), main), _text(fields.get("found", ""), "found")
    if own:
        found = found.removeprefix(f"{own}: ") if found.startswith(f"{own}: ") else ""
    return own, found, fields


def _gender(word: str) -> PersonGender:
    if gender := gender_named(word):
        return gender
    raise ValueError(describe_unknown("gender", word[:40], get_args(PersonGender)))


def _text(value: Any, name: str = "") -> str:
    if not isinstance(value, str):
        raise ValueError(f"{name} must be text in quotation marks")
    return re.sub(r"[ \t\r\n]+", " ", unicodedata.normalize("NFC", value)).strip()


def _texts(value: Any, name: str) -> tuple[str, ...]:
    texts = (_text(one, name) for one in (value if isinstance(value, list) else [value]))
    return tuple(filter(None, texts))
