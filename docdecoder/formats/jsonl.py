"""JSON Lines: an object a line, with a text and a document id. Streams in constant memory."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Any, BinaryIO

from docdecoder.core.document import Document, Segment, TranslatedSegment
from docdecoder.core.errors import InputError
from docdecoder.core.files import BYTE_ORDER_MARK
from docdecoder.formats.base import PlacedDocument, SourceFile, Translations
from docdecoder.formats.drafts import Match
from docdecoder.formats.editing.layout import plain
from docdecoder.formats.jsonl_drafts import Key, Place, Value, match_values
from docdecoder.formats.lines import at_line, replace_line

# The first key that a record has is the one that counts.
_TEXT_KEYS = ("text", "source", "src", "src_text", "segment", "sentence", "segments", "sentences")
_DRAFT_KEYS = ("translation", "target", "tgt", "tgt_text", "hypothesis", "hyp", "mt", *_TEXT_KEYS)
_ID_KEYS = ("doc_id", "docid", "document_id", "doc", "document", "id")
_RECORD_KEYS = ("segment_id", "seg_id", "id")
_SEPARATORS = re.compile(r"[\s,:]*")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"|null')
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class _Record:
    line: str
    number: int  # of the line
    offset: int  # of the line, in the file
    document: str
    key: str = ""  # empty for a blank line
    value: str | list[str] = ""
    speaker: str | None = None
    ids: Key = (None, None)

    @property
    def strings(self) -> list[str]:
        return [self.value] * bool(self.key) if isinstance(self.value, str) else self.value

    def values(self) -> Iterator[Value]:
        """Yield each string of the text as it stands in the file."""
        for match in _STRING.finditer(self.line, *_value_span(self.line, self.key)):
            yield Value(self.ids, self.number, self.offset, self.offset + match.start(), match[0])

    def translated(self, translations: Iterator[TranslatedSegment]) -> str:
        def translate(string: str) -> str:
            return "\n".join(
                replace_line(line, next(translations).text) if plain(line) else line
                for line in string.split("\n")
            )

        old = self.value
        new = translate(old) if isinstance(old, str) else [translate(string) for string in old]
        if new == old:
            return self.line
        start, end = _value_span(self.line, self.key)
        return self.line[:start] + json.dumps(new, ensure_ascii=False) + self.line[end:]


class JsonLinesFile(SourceFile):
    """A document is a run of records with one id. A record without an id is one by itself."""

    format = "jsonl"

    def documents(self) -> Iterator[Document]:
        return self._documents(_TEXT_KEYS)

    def target_documents(self) -> Iterator[Document]:
        return self._documents(_DRAFT_KEYS)

    def _documents(self, keys: Sequence[str]) -> Iterator[Document]:
        blanks: list[Key] = []
        for name, records in groupby(self._records(keys), key=lambda record: record.document):
            segments, places = [], []
            for record in records:
                for string in record.strings:
                    texts = [text for line in string.split("\n") if (text := plain(line))]
                    blanks += [] if texts else [record.ids]
                    for index, text in enumerate(texts):
                        here = at_line(record.number)
                        segments.append(Segment(text, speaker=record.speaker, locations=here))
                        places.append(Place(record.ids, index, tuple(blanks)))
                        blanks = []
            if segments:
                yield PlacedDocument(name, tuple(segments), self.format, tuple(places))

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        return match_values(self.path, documents, self._values)

    def _values(self) -> Iterator[Value]:
        records = self._records(_DRAFT_KEYS)
        return (value for record in records if record.key for value in record.values())

    def write(self, translations: Translations, out: BinaryIO, language: str | None) -> None:
        segments = chain.from_iterable(translations)
        for _, records in groupby(self._records(_TEXT_KEYS), key=lambda record: record.document):
            out.write("".join([record.translated(segments) for record in records]).encode())
            out.flush()
        if next(segments, None) is not None:  # also lets the producer finish its own checks
            raise ValueError("more translations than segments")

    def _records(self, keys: Sequence[str]) -> Iterator[_Record]:
        document = ""
        count = end = 0
        for number, line in enumerate(self._input.lines(), 1):
            offset, end = end, end + len(line)
            if not line.removeprefix(BYTE_ORDER_MARK).strip():
                yield _Record(line, number, offset, document)
                continue
            count += 1
            try:
                record = _parse(line, number, offset, str(count), keys)
            except json.JSONDecodeError as error:
                cause = f"not JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
                raise InputError(self.path, number, cause) from error
            except RecursionError as error:
                raise InputError(self.path, number, "the JSON is nested too deeply") from error
            except ValueError as error:
                raise InputError(self.path, number, str(error)) from error
            document = record.document
            yield record


def _parse(line: str, number: int, offset: int, default_id: str, keys: Sequence[str]) -> _Record:
    fields: Any = json.loads(line.removeprefix(BYTE_ORDER_MARK).rstrip("\r\n"))
    if not isinstance(fields, dict):
        raise ValueError('expected an object such as {"doc_id": "a", "text": "Hello."}')
    key = next((key for key in keys if key in fields), None)
    if key is None:
        raise ValueError(f"no text: expected one of the keys {', '.join(keys)}")
    value = "" if fields[key] is None else fields[key]
    strings = value if isinstance(value, list) else [value]
    if not all(isinstance(string, str) for string in strings):
        raise ValueError(f"'{key}' must be a string or a list of strings")
    named = next((str(fields[k]) for k in _ID_KEYS if fields.get(k) is not None), None)
    own = next((str(fields[k]) for k in _RECORD_KEYS if fields.get(k) is not None), None)
    document = default_id if named is None else named
    speaker = str(fields.get("speaker") or "")
    if any(map(_NOT_TEXT.search, [*strings, document, speaker])):
        raise ValueError("a string holds a NUL or half of a surrogate pair")
    return _Record(line, number, offset, document, key, value, speaker or None, (named, own))


def _value_span(line: str, wanted: str) -> tuple[int, int]:
    """Find a key's value in a valid object. The last of equal keys counts, as in `json`."""

    def skip(position: int) -> int:
        separators = _SEPARATORS.match(line, position)
        return separators.end() if separators else position

    spans = {}
    position = skip(line.index("{") + 1)
    while line[position] != "}":
        key, position = _DECODER.raw_decode(line, position)
        start = skip(position)
        _, end = _DECODER.raw_decode(line, start)
        spans[key] = start, end
        position = skip(end)
    return spans[wanted]
