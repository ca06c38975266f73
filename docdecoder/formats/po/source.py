"""PO and POT. Existing translations are drafts, and whatever we write is marked fuzzy."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import BinaryIO, NamedTuple

from babel.messages import pofile

from docdecoder.core.document import Document, Replacement
from docdecoder.core.errors import InputError
from docdecoder.formats.base import DeclaredLanguages, PlacedDocument, Slot
from docdecoder.formats.drafts import Draft, Match
from docdecoder.formats.html.elements import DIVIDER
from docdecoder.formats.markup.inline import Kind, Piece
from docdecoder.formats.origin import Origin
from docdecoder.formats.po.entries import Catalogue, Entry
from docdecoder.formats.po.printf import Printf
from docdecoder.formats.strings.bilingual import BilingualFile, StringPair, as_draft
from docdecoder.formats.strings.message import Message
from docdecoder.formats.strings.recutting import FlatText
from docdecoder.formats.strings.reviews import ReviewState

_YOU = re.compile(r"(?i)\b(?:your?|please)\b")
_PEERS = 200  # about so many strings show a catalogue's register
_CHARSET = re.compile(r"Content-Type:[^\n]*?charset=([\w-]+)")
# A blank line, an indent and a gap between columns part a string. A mere line break does not.
_LAYOUT = re.compile(r"(?P<divider>\s*\n\s+|\s*\t\s*|(?<![.!?])  +)|\s*\n")
# Their translations name the translators.
_CREDITS = re.compile(r"(?i)translator[-_]credits|(?:NAME|EMAIL) OF TRANSLATORS")
# The rule by which only 1 takes the first form. In French, 0 does too.
_ONLY_ONE = re.compile(r"plural\s*=[\s(]*n\s*(?:!=\s*1|==\s*1[\s)]*\?\s*0)")


class _Form(NamedTuple):
    """What names a translation in any version of a catalogue."""

    context: str
    msgid: str
    keyword: str


class PoFile(BilingualFile):
    """Strings are unrelated, so each is a document, with its plural forms."""

    format = "po"
    _language: str | None = None  # of the output
    _header: Entry | None = None

    def _read(self, source: Origin) -> str:
        data = source.data()
        declared = _CHARSET.search(data[:10_000].decode("latin-1"))
        if declared and data.decode(errors="ignore").encode() != data:
            with suppress(LookupError, UnicodeError):
                return data.decode(declared[1])
        return source.text()

    def documents(self) -> Iterator[Document]:
        documents = list(super().documents())
        current = (one for own in documents for one in own.segments if not one.earlier_text)
        found = [(one.text, one.draft) for one in current if one.draft and _YOU.search(one.text)]
        peers = tuple(found[:: len(found) // _PEERS + 1])
        for own in documents:
            yield replace(own, segments=tuple(replace(one, peers=peers) for one in own.segments))

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        catalogue = self._catalogue = Catalogue(self._text, self._line_end)
        for entry in catalogue.entries:
            context, msgid = (catalogue.raw(entry, keyword) for keyword in ("msgctxt", "msgid"))
            if not msgid and not context:
                self._header = entry
            elif msgid and not _CREDITS.fullmatch(context) and not _CREDITS.fullmatch(msgid):
                forms = (_Form(context, msgid, keyword) for keyword in entry.targets)
                pairs = ((self._pair(entry, form.keyword), form) for form in forms)
                slots = [slot for pair in pairs for slot in self._slots_of(*pair)]
                yield str(self._line(entry.fields["msgid"].start)), slots

    def _pair(self, entry: Entry, keyword: str) -> StringPair:
        catalogue, span = self._catalogue, entry.fields[keyword]
        is_plural = keyword not in ("msgstr", "msgstr[0]") and "msgid_plural" in entry.fields
        english = "msgid_plural" if is_plural else "msgid"
        flags, location = catalogue.flags(entry), self._locate(span.start)
        printf = Printf(flags, catalogue.raw(entry, english), catalogue.raw(entry, keyword))

        def escape(text: str) -> str:
            return printf.escape(_escape(text))

        def fill(content: str | None) -> Iterator[Replacement]:
            written = printf.restore(content) if content else catalogue.raw(entry, english)
            if written is None:
                cause = "its translation reorders directives that cannot be numbered"
                self.warnings.append(f"{location.label} is left empty: {cause}")
                return
            yield Replacement(*span, catalogue.quoted(written))

        def mark(notes: Sequence[str]) -> Iterator[Replacement]:
            yield from (catalogue.add_note(entry, note) for note in notes)
            yield from catalogue.mark_fuzzy(entry)

        source, draft = (
            printf.recut(_parted(catalogue.pieces(entry, own)), _escape)
            for own in (english, keyword)
        )
        earlier = catalogue.previous_msgid(entry) if "fuzzy" in flags else None
        is_outdated = earlier and earlier != catalogue.raw(entry, "msgid")
        return StringPair(
            source=Message(printf.numbered(source), escape),
            draft=Message(draft, escape) if catalogue.raw(entry, keyword) else None,
            earlier_text=pofile.unescape(f'"{earlier}"') if is_outdated else None,
            plural=self._plural_category(keyword),
            location=location._replace(context=catalogue.context(entry)),
            escape=lambda text, _: escape(text),
            fill=fill,
            state=ReviewState(entry.start, mark, partial(catalogue.unmark_fuzzy, entry)),
        )

    def _plural_category(self, keyword: str) -> str | None:
        if keyword != "msgstr[0]":
            return None if keyword == "msgstr" else "other"
        return "=1" if _ONLY_ONE.search(self._header_fields().get("Plural-Forms", "")) else "one"

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        forms = (groupby(slots, lambda slot: slot.place) for _, slots in self._documents)
        found = {form: list(slots) for entry in forms for form, slots in entry}
        for document in documents:
            drafts: list[Draft] = []
            for form, places in groupby(document.places):
                if len(found.get(form, ())) != len(list(places)):
                    cause = f"has no {form.keyword} for '{form.msgid:.60}'; update it with msgmerge"
                    raise InputError(self.path, None, cause)
                drafts += map(as_draft, found[form])
            yield Match(document, drafts)

    def declared_languages(self) -> Iterator[DeclaredLanguages]:
        if self._header:
            line = self._line(self._header.keywords_start)
            yield DeclaredLanguages("", self._header_fields().get("Language", ""), line)

    def _declare(self, language: str | None) -> Iterable[Replacement]:
        self._language = language
        return ()

    def _write_entries(self, edits: list[Replacement], out: BinaryIO) -> None:
        # Notes precede the flags, whichever plural form asked for them first.
        edits.sort(key=lambda edit: not edit.text.startswith("# "))
        super()._write_entries([*self._header_edits(is_changed=bool(edits)), *edits], out)

    def _header_fields(self) -> dict[str, str]:
        lines = self._catalogue.raw(self._header, "msgstr").split("\\n") if self._header else []
        pairs = (line.partition(":") for line in lines if line)
        return {name: value.strip() for name, _, value in pairs}

    def _header_edits(self, *, is_changed: bool) -> Iterator[Replacement]:
        """Fill in what a template leaves open, and name the encoding that we write."""
        fields = self._header_fields()
        wanted = {}
        is_utf8 = "utf-8" in fields.get("Content-Type", "").lower()
        if not is_utf8 and (is_changed or (self._header and not self._text.isascii())):
            wanted["Content-Type"] = "text/plain; charset=UTF-8"
        if is_changed and self._language and not fields.get("Language"):
            wanted["Language"] = self._language
        if is_changed and not re.search(r"nplurals\s*=\s*\d", fields.get("Plural-Forms", "")):
            # gettext's rules, which fit a template's two forms. Babel's have three.
            rule = "n > 1" if self._language == "fr" else "n != 1"
            wanted["Plural-Forms"] = f"nplurals=2; plural=({rule});"
        if not wanted:
            return
        lines = "".join(f"{name}: {value}\\n" for name, value in (fields | wanted).items())
        strings, end = self._catalogue.quoted(lines), self._line_end
        if self._header:
            yield Replacement(*self._header.fields["msgstr"], strings)
        else:
            yield Replacement(0, 0, f'msgid ""{end}msgstr {strings}{end}{end}')


def _parted(pieces: Iterable[Piece]) -> list[Piece]:
    def gap(found: re.Match[str]) -> Piece:
        return Piece(Kind.POINT, "", "\n", DIVIDER if found["divider"] else "")

    return FlatText(pieces, _escape).recut(_LAYOUT, gap)


def _escape(text: str) -> str:
    return pofile.escape(text)[1:-1]
