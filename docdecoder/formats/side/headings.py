"""Which columns of a glossary hold the English terms and their translations."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from babel import Locale
from babel.core import get_global

from docdecoder.formats.side.tables import heading_key

_HEADER_LANGUAGES = ("en", "fr", "de", "es")  # in which a language's name is recognised
_SIDES = {
    **dict.fromkeys(("source", "src", "original", "quelle", "origen"), "source"),
    **dict.fromkeys(("target", "tgt", "trg", "cible", "ziel", "destino"), "target"),
    **dict.fromkeys(("translation", "traduction", "ubersetzung", "traduccion"), "target"),
}
_TERM = re.compile(
    r"terms?|termes?|terminos?|begriffe?|benennung|text|word|phrase|entry|language|preferred|approved"
)
_NOTE = re.compile(
    r"des[ck]ri\w+|beschreibung|defini\w+|notes?|notiz|notas?|[ck]omm?ent\w*|remar\w+|[ck]ontext\w*"
    r"|e[xj][ae]mpl\w+|beispiel\w*|usage|meaning|explanation|status|gender|pos|speech|type|domain"
    r"|categor\w+|case|forbidden|deprecated|avoid|synonyms?|abbreviations?|variants?|plural|id|no"
)
_REGION = re.compile("in|of|us|uk|gb|american|british|canadian|swiss|austrian|latin|european")
_TAG = re.compile(r"\b([a-z]{2,3})[-_](?:[a-z]{2}|\d{3})\b", re.IGNORECASE)  # en-GB, es_419


class _Heading(NamedTuple):
    column: int
    text: str
    language: str | None
    side: str | None  # "source", "target", or "term" for either
    is_note: bool


def language_named(name: str) -> str | None:
    """The code for "FR", "fra", "fr-CA", "French" or "Français"."""
    tag = _TAG.fullmatch(name)
    return _codes().get(_key(tag[1] if tag else name))


def find_columns(cells: Sequence[str], language: str, *, is_first: bool) -> tuple[int, int] | None:
    """None if a row is no header. One that leaves the columns in doubt raises ValueError."""
    headings = [_read(column, cell) for column, cell in enumerate(cells)]
    known = [one for one in headings if one.language or one.side or one.is_note]
    terms = [one for one in known if not one.is_note]
    is_header = is_first or sum(one.language is not None for one in terms) > 1
    # The row "source, source" may be an entry, and so may "English, anglais".
    is_entry = len({one[2:] for one in headings}) == 1 and not any(one.is_note for one in known)
    if len(known) < 2 or not terms or is_entry:
        return None
    unnamed = [one for one in terms if one.language is None]
    sources = (
        [one for one in terms if one.language == "en"]
        or [one for one in unnamed if one.side == "source"]
        or [one for one in unnamed if one.side == "term"][:1]
    )
    targets = [one for one in terms if one.language == language] or [
        one for one in unnamed if one.side == "target"
    ]
    if len(sources) == len(targets) == 1:
        return sources[0].column, targets[0].column
    if not is_header:
        return None
    code, found = ("en", sources) if len(sources) != 1 else (language, targets)
    names = ", ".join(f"'{one.text[:40]}'" for one in (found or headings) if one.text)
    if found:
        raise ValueError(f"several columns could hold the terms in '{code}': {names}; keep one")
    raise ValueError(f"no column for '{code}'; the header has {names}")


def columns_of_others(cells: Sequence[str], language: str) -> Iterator[int]:
    """Those about other languages. A heading that is repeated is about the language before it."""
    current = None
    for column, cell in enumerate(cells):
        own = _read(column, cell).language
        current = own or current
        if (own or (current if cells.count(cell) > 1 else None)) not in (None, "en", language):
            yield column


def _read(column: int, text: str) -> _Heading:
    words = _key(_TAG.sub(r"\1", text)).split()
    notes = [word for word in words if _NOTE.fullmatch(word)]
    languages = [_codes()[word] for word in words if word in _codes() and word not in notes]
    sides = [_SIDES[word] for word in words if word in _SIDES]
    terms = [word for word in words if _TERM.fullmatch(word)]
    # What stands in brackets may be a region. Other unknown words are those of an entry.
    outside = _key(re.sub(r"[(\[].*[)\]]", "", _TAG.sub(r"\1", text))).split()
    known = {*_codes(), *_SIDES, *terms}
    if not notes and not all(word in known or _REGION.fullmatch(word) for word in outside):
        return _Heading(column, text, None, None, False)
    side = sides[0] if sides else "term" if terms else None
    # In "UK English", the first word is not Ukrainian.
    language = next((one for one in languages if one in _HEADER_LANGUAGES), None)
    return _Heading(column, text, language or next(iter(languages), None), side, bool(notes))


def _key(text: str) -> str:
    return heading_key(unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode())


@cache
def _codes() -> dict[str, str]:
    """The codes of the languages of ISO 639-1, by their names and codes as `_key` writes them."""
    codes = {
        _key(name): code
        for own in _HEADER_LANGUAGES
        for code, name in Locale(own).languages.items()
        if len(code) == 2
    }
    aliases = get_global("language_aliases").items()
    long = {alias: code for alias, code in aliases if len(alias) == 3 and code in _HEADER_LANGUAGES}
    return codes | long | {code: code for code in codes.values()}
