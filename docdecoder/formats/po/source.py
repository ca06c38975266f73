"""PO and POT. Existing translations are drafts, and whatever we write is marked fuzzy."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from babel.messages import pofile

from docdecoder.core.errors import InputError
from docdecoder.formats.base import PlacedDocument, Slot
from docdecoder.formats.drafts import Match
from docdecoder.formats.editing.edits import Edit
from docdecoder.formats.html.elements import DIVIDER
from docdecoder.formats.markup.inline import Kind, Piece
from docdecoder.formats.origin import Origin
from docdecoder.formats.po.entries import Catalogue, Entry
from docdecoder.formats.strings.bilingual import BilingualFile, StringPair, as_draft
from docdecoder.formats.strings.message import Message
from docdecoder.formats.strings.recutting import FlatText, verbatim

_CHARSET = re.compile(r"Content-Type:[^\n]*?charset=([\w-]+)")
# A blank line, an indent and a gap between columns part a string. A mere line break does not.
_LAYOUT = re.compile(r"(?P<divider>\s*\n\s+|\s*\t\s*|(?<![.!?])  +)|\s*\n")
_DIRECTIVE = re.compile(
    r"%(?:\d+\$|\([^()\s]+\))?[-+0#']*(?:\d+|\*)?(?:\.(?:\d+|\*))?[hlLjzt]{0,2}(?:[a-zA-Z%@]|<\w+>)"
)
_PRINTF_FLAG = re.compile(r"(?:c|objc|python|php|perl|ruby|lua|awk|javascript|java-printf)-format")


class _Form(NamedTuple):
    """What names a translation in any version of a catalogue."""

    context: str
    msgid: str
    keyword: str


class PoFile(BilingualFile):
    """Strings are unrelated, so each is a document, as is each plural form."""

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

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        catalogue = self._catalogue = Catalogue(self._text, self._line_end)
        for entry in catalogue.entries:
            context, msgid = (catalogue.raw(entry, keyword) for keyword in ("msgctxt", "msgid"))
            if not msgid and not context:
                self._header = entry
            for keyword in entry.targets if msgid else ():
                name = f"{self._line(entry.fields['msgid'].start)}{keyword[len('msgstr') :]}"
                form = _Form(context, msgid, keyword)
                yield name, self._slots_of(self._pair(entry, keyword), form)

    def _pair(self, entry: Entry, keyword: str) -> StringPair:
        catalogue, span = self._catalogue, entry.fields[keyword]
        is_plural = keyword not in ("msgstr", "msgstr[0]") and "msgid_plural" in entry.fields
        english = "msgid_plural" if is_plural else "msgid"
        is_printf = any(map(_PRINTF_FLAG.fullmatch, catalogue.flags(entry)))
        escape = _escape_printf if is_printf else _escape

        def fill(content: str | None) -> Iterator[Edit]:
            yield from catalogue.mark_fuzzy(entry)
            yield Edit(*span, catalogue.quoted(content or catalogue.raw(entry, english)))

        def mark(notes: Sequence[str]) -> Iterator[Edit]:
            yield from (catalogue.add_note(entry, note) for note in notes)
            yield from catalogue.mark_fuzzy(entry)

        source, draft = (
            _message(catalogue.pieces(entry, own), escape, is_printf) for own in (english, keyword)
        )
        return StringPair(
            source=source,
            draft=draft if catalogue.raw(entry, keyword) else None,
            label=self._line_label(span.start),
            escape=lambda text, _: escape(text),
            fill=fill,
            mark=mark,
        )

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        found = {slots[0].place: slots for _, slots in self._documents}
        for document in documents:
            form = document.places[0]
            if len(found.get(form, ())) != len(document.segments):
                cause = f"has no {form.keyword} for '{form.msgid:.60}'; update it with msgmerge"
                raise InputError(self.path, None, cause)
            yield Match(document, list(map(as_draft, found[form])))

    def _declare(self, language: str | None) -> Iterable[Edit]:
        self._language = language
        if self._header:
            line = self._line(self._header.keywords_start)
            self._refuse_other_language(self._header_fields().get("Language"), language, line)
        return ()

    def _write_text(self, edits: list[Edit], out: BinaryIO) -> None:
        # Notes precede the flags, whichever plural form asked for them first.
        edits.sort(key=lambda edit: not edit.text.startswith("# "))
        super()._write_text([*self._header_edits(is_changed=bool(edits)), *edits], out)

    def _header_fields(self) -> dict[str, str]:
        lines = self._catalogue.raw(self._header, "msgstr").split("\\n") if self._header else []
        pairs = (line.partition(":") for line in lines if line)
        return {name: value.strip() for name, _, value in pairs}

    def _header_edits(self, *, is_changed: bool) -> Iterator[Edit]:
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
            yield Edit(*self._header.fields["msgstr"], strings)
        else:
            yield Edit(0, 0, f'msgid ""{end}msgstr {strings}{end}{end}')


def _message(pieces: Iterable[Piece], escape: Callable[[str], str], is_printf: bool) -> Message:
    def gap(found: re.Match[str]) -> Piece:
        return Piece(Kind.POINT, "", "\n", DIVIDER if found["divider"] else "")

    cut = FlatText(pieces, _escape).recut(_LAYOUT, gap)
    if is_printf:
        cut = FlatText(cut, _escape).recut(_DIRECTIVE, lambda found: verbatim(found[0]))
    return Message(cut, escape)


def _escape(text: str) -> str:
    return pofile.escape(text)[1:-1]


def _escape_printf(text: str) -> str:
    """A sign that the translation adds must not start a directive."""
    return re.sub(rf"({_DIRECTIVE.pattern})|%", lambda found: found[1] or "%%", _escape(text))
