"""Term bases in TBX 2, TBX 3 and TBX-Min."""

import re
from collections.abc import Iterator

from docdecoder.core.document import GlossaryEntry
from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath
from docdecoder.formats.markup.xmltree import Element, parse_xml
from docdecoder.formats.side.headings import language_named
from docdecoder.formats.side.unusable import REJECTED, YES

_LANGUAGES = ("langSet", "langSec", "langGroup")
_TERMS = ("tig", "ntig", "termSec", "termGroup")
_STATUS = re.compile("status|authori[sz]ation|usage$", re.IGNORECASE)
_TERM_TYPE = re.compile("term ?type", re.IGNORECASE)
_SHORT_FORM = re.compile("abbrev|acronym|initialism|short|clipped|symbol")


def read_tbx(path: FilePath, language: str, text: str | None) -> Iterator[GlossaryEntry]:
    root = parse_xml(path, text)
    if root.tag.lower() not in ("martif", "tbx"):
        raise InputError(path, root.sourceline, f"not TBX: the root is <{root.tag}>")
    languages: set[str] = set()
    for concept in root.descendants("termEntry", "conceptEntry", "entry"):
        groups: dict[str, list[Element]] = {}
        for section in concept.children(*_LANGUAGES):
            name = section.get("xml:lang", section.get("lang", ""))
            own = section.children(*_TERMS)
            usable = [] if _is_rejected(concept) or _is_rejected(section) else own
            groups.setdefault(language_named(name) or name.lower(), []).extend(usable)
        languages.update(groups)
        yield from _entries(groups.get("en", []), groups.get(language, []))
    for needed in ("en", language):
        if languages and needed not in languages:
            cause = f"no terms in '{needed}'; it has {', '.join(sorted(languages))}"
            raise InputError(path, None, cause)


def _entries(sources: list[Element], targets: list[Element]) -> Iterator[GlossaryEntry]:
    """An abbreviation stands for an abbreviation, and a full form for a full form."""
    allowed = [group for group in targets if group.descendants("term") and not _is_rejected(group)]
    for source in sources if allowed else []:
        best = max(
            allowed,
            key=lambda one: (
                _is_short(one) == _is_short(source),
                "preferred" in _notes(one, _STATUS),
            ),
        )
        target = "".join(best.descendants("term")[0].itertext())
        for term in source.descendants("term"):
            yield GlossaryEntry("".join(term.itertext()), target, term.sourceline)


def _is_rejected(element: Element) -> bool:
    """By its own notes, and not those of the languages or terms within it."""
    kind = element.get("type", element.tag)
    text = (element.text or "").strip()
    return bool(
        (_STATUS.search(kind) and REJECTED.search(text))
        or (REJECTED.search(kind) and YES.fullmatch(text))
        or REJECTED.search(element.get("weblate-flags", ""))
        or any(
            _is_rejected(one) for one in element.children() if one.tag not in _LANGUAGES + _TERMS
        )
    )


def _is_short(group: Element) -> bool:
    return bool(_SHORT_FORM.search(_notes(group, _TERM_TYPE)))


def _notes(group: Element, kind: re.Pattern[str]) -> str:
    """A note's kind is its `type`, or in the dialects that name their elements, its tag."""
    notes = (note for note in group.iter() if kind.search(note.get("type", note.tag)))
    return " ".join(note.text or "" for note in notes).lower()
