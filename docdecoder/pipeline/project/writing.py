"""Writing a project file, over an earlier one whose order, wording and comments are kept."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import tomlkit
from tomlkit.items import Item, Table

from docdecoder.core.project import (
    EVERYBODY,
    Character,
    Lines,
    Pair,
    Project,
    Question,
    Quotes,
    Term,
)
from docdecoder.pipeline.project.reading import PROJECT_VERSION, READERS, Entry, read_question

_TEMPLATE = f"""\
# A docdecoder project: what holds for a whole book, series or product.
# An entry with `found` was read from the texts, and counts as evidence.
# Change its value, or delete its `found`, and it is yours: certain, and never overwritten.
version = {PROJECT_VERSION}
to = ""
ignore = []  # names and terms that should not be listed or asked about

[questions]
# Those with the most places come first. An answer counts at once; leave the rest empty.

[people]
# Such as: Quill = {{ gender = "female", also = ["Edith", "the caretaker"] }}

[address]
# Such as: "Mara > Quill" = "formal", or "Mara <> Tom" = "informal" for both ways

[terms]
# Such as: "Gull Island" = "..."

[style]

[lines]
# Who speaks to whom, such as: "ep1.srt, cues 12-15" = "Mara > Quill"
"""
# What follows our own hint, or stands in its place, is the user's.
_REMARK = re.compile(r"#\s*(?:\d+ places?: [^#]*#?\s*)?(.*)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")  # TOML allows none in a comment


def project_text(project: Project, earlier: str = "") -> str:
    """`earlier` is the text of a valid project file. It is changed only where `project` differs."""
    document = tomlkit.parse(earlier if earlier.strip() else _TEMPLATE)
    settings = {"version": PROJECT_VERSION, "to": project.language, "ignore": [*project.ignored]}
    for key, value in settings.items():
        if (document.get(key) or None) != (value or None):
            document[key] = value or type(document[key].unwrap())()
    _write_questions(_section(document, "questions", project.questions), project.questions)
    sections: Mapping[str, Sequence[Entry]] = {
        "people": [one for one in project.people if one.segment is None],
        "address": project.pairs,
        "terms": [one._replace(line=0) for one in project.terms],
        "style": [project.quotes] if project.quotes != Quotes() else [],
        "lines": project.lines,
    }
    for name, entries in sections.items():
        _write_entries(_section(document, name, entries), name, entries)
    return tomlkit.dumps(document)


def _section(document: tomlkit.TOMLDocument, name: str, entries: Sequence[object]) -> Any:
    """An empty one that the user has deleted stays away."""
    if entries and name not in document:
        document[name] = tomlkit.table()
    return document.get(name, {})


def _write_questions(table: Any, questions: Sequence[Question]) -> None:
    """The user's remark stays with an open question, and outlives an answered one."""
    remarks = {}
    for key in list(table):
        if remark := _REMARK.fullmatch(table[key].trivia.comment):
            remarks[read_question(key)[:2]] = remark[1]
        del table[key]
    still_open = {one[:2] for one in questions}
    settled = [f"{key[1]}: {own}" for key, own in remarks.items() if own and key not in still_open]
    for line in settled:
        table.add(tomlkit.comment(line))
    for kind, subject, places, hint in questions:
        blank, own = tomlkit.item(""), hint.partition("#")[0].strip()
        ours = f"{places} place{'s' * (places > 1)}: {own}" if places else ""
        if comment := "  # ".join(filter(None, (ours, remarks.get((kind, subject))))):
            blank.comment(" ".join(_CONTROL.split(comment))).trivia.comment_ws = "  "
        table[f"{kind}: {subject}"] = blank
    if settled:
        table.add(tomlkit.nl())


def _write_entries(table: Any, section: str, entries: Sequence[Entry]) -> None:
    wanted = {_key(entry): entry for entry in entries}
    for key in list(table):
        own = READERS[section](key, table[key].unwrap())
        if all(wanted.get(_key(one)) == one for one in own):
            for one in own:
                del wanted[_key(one)]
        elif len(own) == 1 and _key(own[0]) in wanted:
            _update(table, key, wanted.pop(_key(own[0])))
        else:
            del table[key]
    for key, entry in wanted.items():
        table[key] = _item(entry)


def _update(table: Any, key: str, entry: Entry) -> None:
    """An entry that the user has spread over several lines stays so."""
    if isinstance(table[key], Table):
        fields = _fields(entry)
        for name in table[key].keys() - fields.keys():
            del table[key][name]
        table[key].update({n: value for n, value in fields.items() if table[key].get(n) != value})
    else:
        table[key] = _item(entry)


def _key(entry: Entry) -> str:
    match entry:
        case Pair(speaker, listener):
            return EVERYBODY if speaker == listener == EVERYBODY else f"{speaker} > {listener}"
        case Quotes():
            return "quotes"
    return str(entry[0])


def _fields(entry: Entry) -> dict[str, Any]:
    """The first is the entry's value, which its evidence repeats."""
    match entry:
        case Lines(_, speaker, listener, who):
            fields: dict[str, Any] = {"speaker": speaker, "listener": listener, "who": dict(who)}
        case Character(_, gender, also, found):
            fields = {"gender": gender, "also": [*also], "found": _evidence(gender, found)}
        case Pair(_, _, manner, found):
            fields = {"register": manner, "found": _evidence(manner, found)}
        case Term(_, value, found) | Quotes(value, found):
            fields = {"use": value, "found": _evidence(value, found)}
    return {name: value for name, value in fields.items() if value}


def _evidence(value: str | None, found: str) -> str:
    return f"{value}: {found}" if value and found else found


def _item(entry: Entry) -> Item:
    """One line, and a bare value where that says all."""
    fields = _fields(entry)
    if fields.keys() == {"speaker", "listener"}:
        return tomlkit.item(" > ".join(fields.values()))
    if len(fields) == 1 and fields.keys() <= {"gender", "register", "use", "speaker"}:
        return tomlkit.item(*fields.values())
    table = tomlkit.inline_table()
    table.update(fields)
    return tomlkit.value(f"{{ {table.as_string()[1:-1]} }}") if fields else table
