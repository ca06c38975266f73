"""The marks of access keys, as in "&Print" and "Save _As"."""

import re
from dataclasses import replace
from typing import NamedTuple

from docdecoder.core.document import Span, TranslatedSegment

_MOST_WORDS = 10  # of a label
# Not an entity, nor "R&D", nor file_name.
_MARK = re.compile(
    r"&(?!#?\w+;)(?!(?<=[A-Z]&)[A-Z])(?=[^\W_])|(?<!\S)_(?=[^\W_])|(?<![\w%{$])[A-ZÀ-Þ][a-zà-ÿ]*_(?=[a-zà-ÿ])"
)
_PLAIN_WORD = re.compile(r"(?<![^\s'’(«„“\"¿¡-])[^\W\d_]+")  # and no placeholder's name


class AccessKey(NamedTuple):
    position: int  # of the mark
    mark: str
    letter: str

    def put_into(self, translation: TranslatedSegment) -> TranslatedSegment:
        """Mark the same letter if the translation has it, best at the start of a word."""
        text = translation.text
        letters = [
            (text[at].lower() != self.letter.lower(), not text[at].isascii(), at > word.start(), at)
            for word in _PLAIN_WORD.finditer(text)
            for at in range(*word.span())
        ]
        at = min(letters)[-1] if letters else 0

        def moved(span: Span) -> Span:
            return Span(span.start + (span.start > at), span.end + (span.end > at))

        links = tuple((source, moved(target)) for source, target in translation.links)
        return replace(translation, text=text[:at] + self.mark + text[at:], links=links)


def find_access_key(text: str) -> AccessKey | None:
    found = _MARK.search(text) if len(text.split()) <= _MOST_WORDS else None
    if found is None or re.search("://|=", text):
        return None
    mark = found[0][-1]
    is_alone = len(re.findall(rf"{mark}(?=\w)", text)) == 1
    return AccessKey(found.end() - 1, mark, text[found.end()]) if is_alone else None
