"""Styles of quotation marks, and the quotations of a text, paired across its sentences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from docdecoder.core.document import Span

Marks = tuple[str, str]  # an opening and a closing one, with the spaces inside them


class QuoteStyle(NamedTuple):
    outer: Marks
    inner: Marks

    def at_depth(self, depth: int) -> Marks:
        return self.inner if depth % 2 else self.outer


QUOTE_STYLES = {
    "english": QuoteStyle(("“", "”"), ("‘", "’")),
    "french": QuoteStyle(("«\u00a0", "\u00a0»"), ("“", "”")),
    "german": QuoteStyle(("„", "“"), ("‚", "‘")),
    "german-guillemets": QuoteStyle(("»", "«"), ("›", "‹")),
    "spanish": QuoteStyle(("«", "»"), ("“", "”")),
    "straight": QuoteStyle(('"', '"'), ("'", "'")),
    "swiss": QuoteStyle(("«", "»"), ("‹", "›")),
    "swiss-french": QuoteStyle(("«\u202f", "\u202f»"), ("‹\u202f", "\u202f›")),
}

_DOUBLE = regex.compile('["“”„«»]')
_FREE_BEFORE = regex.compile(
    r"""(?<=^|[\s(\[{—–/:„-]|(?:^|[\s(])["“«»'‘‚]|\b\p{L}*[cdjlnsu]['’])"""
)
_FREE_AFTER = regex.compile(r"""$|[\s.,;:!?…)\]}—–/-]|["”“«»'’‘](?!\w)""")
# An apostrophe opens 'em, 'ne and '90s, and closes a possessive or a measure in feet.
_SINGLE = regex.compile(
    r"""(?P<opener>(?<![^\s(\[—–:"“„«»])
          (?:['‘‚›](?=[\w¿¡%{$])(?!\d\d(?:s|er)?\b(?!['’‘])|(?:s|ne?[mnr]?|em|til|cause)\b(?!['’]\w))
            |‹\s?(?=\w)))
      | (?:(?<=[^\s'’])['’‘‹›]|\s›)(?![\w'])""",
    regex.VERBOSE,
)
_MAY_BE_APOSTROPHE = regex.compile(r"(?<=[sxzß\d]|\win)['’]\s\w")
_CODE = regex.compile(
    r"""`[^`]{1,200}` | \w\((?=[^()]*["'])[^()]{1,200}\) | \{[^{}]{0,200}["'][^{}]{0,200}\}
      | (?:[\w\]]=|(?<!\S)--?[a-z][\w-]*\ |\w\[) (?:"[^"]{0,200}"|'[^']{0,200}')
      | (?<=\d['′]\s?\d\d?)["”]  # 6'2"
    """,
    regex.VERBOSE,
)
# What is quoted may start with a sign: ».bashrc«, "/".
_TIGHT_PAIR = regex.compile(r"""["“»](?=\S)[^"“”„«»]*[^\s"“”„«»'’]["”«](?!\w)""")
_FRENCH_PAIR = regex.compile(r"«[^«»]+»(?![\w%{]|\S+«)")  # even if no space comes before it
_CLOSED_LATER = regex.compile("[^«]*»")
_PARTNERS = {"«": "»", "»": "«"}
_LONGEST_AROUND = 12  # sentences; a longer quotation around another is likelier two lone marks


class Mark(NamedTuple):
    sentence: int
    start: int  # with the space on its inner side, if it has one
    end: int
    text: str


class Quotation(NamedTuple):
    """One of the two marks may be missing."""

    opener: Mark | None
    closer: Mark | None
    depth: int = 0  # how many others are around it

    @property
    def marks(self) -> list[tuple[int, Mark]]:
        """Each with its side: 0 opens, and 1 closes."""
        return [(side, mark) for side, mark in enumerate((self.opener, self.closer)) if mark]

    def side(self, side: int) -> Mark | None:
        return self.closer if side else self.opener

    @property
    def is_whole(self) -> bool:
        return bool(self.opener and self.closer)

    @property
    def first(self) -> Mark:
        return self.marks[0][1]

    @property
    def is_single(self) -> bool:
        return not _DOUBLE.search(self.first.text)

    def is_around(self, place: tuple[int, int]) -> bool:
        """`place` is a sentence and a character of it."""
        return bool(self.opener and self.closer and self.opener[:2] < place <= self.closer[:2])


def without_code(text: str, verbatim: Iterable[Span]) -> str:
    """The text with letters in place of all that holds no quotation, such as an attribute."""
    for start, end in (*verbatim, *(found.span() for found in _CODE.finditer(text))):
        text = text[:start] + "x" * (end - start) + text[end:]
    return text


def find_quotations(
    texts: Sequence[str], segments: Sequence[int], english: Sequence[Quotation] | None = None
) -> list[Quotation]:
    """Those of some sentences, in order. `segments` tells which sentences share a paragraph.

    The `english` ones of a translation show where a quotation cannot go on, and where a
    straight single mark is only an apostrophe.
    """
    found = list(_doubles(texts, segments, _last_sentences(english or ())))
    quoted = {segments[one.first.sentence] for one in english or ()}
    for segment, own in groupby(range(len(texts)), segments.__getitem__):
        singles = _singles(texts, list(own))
        is_quoted = english is None or segment in quoted
        found += (one for one in singles if is_quoted or one.first.text in ("‚", "‹", "›"))
    nested: list[Quotation] = []
    around: list[Quotation] = []
    for one in sorted(found, key=lambda one: one.first):
        around = [other for other in around if other.is_around(one.first[:2])]
        nested.append(one._replace(depth=len(around)))
        if one.closer and one.closer.sentence - one.first.sentence <= _LONGEST_AROUND:
            around.append(one)
    return nested


def _last_sentences(english: Sequence[Quotation]) -> dict[int, int]:
    """For a sentence, the last to which a quotation that opens in it can run on."""
    last: dict[int, int] = {}
    for one in english:
        # A translator may close it one sentence later than the English does.
        end = one.closer.sentence + 1 if one.closer else one.first.sentence + _LONGEST_AROUND
        last[one.first.sentence] = max(last.get(one.first.sentence, 0), end)
    return last


def _doubles(
    texts: Sequence[str], segments: Sequence[int], last_sentences: Mapping[int, int]
) -> Iterator[Quotation]:
    unclosed: list[Mark] = []
    for number, text in enumerate(texts):
        for found in _DOUBLE.finditer(text):
            sign, at = found[0], found.start()
            for one in [m for m in unclosed if last_sentences.get(m.sentence, number) < number]:
                # One pair may hold several English ones, with "she said" between them.
                is_near = one is unclosed[-1] and segments[one.sentence] == segments[number]
                if not is_near or _opens(text, at, one.text.strip()):
                    unclosed.remove(one)
                    yield Quotation(one, None)
            last = unclosed[-1].text.strip() if unclosed else ""
            if at == 0 and unclosed and segments[number] != segments[number - 1]:
                if (last, sign) == ("«", "»") and any(map(str.isalnum, text)):
                    continue  # so a Spanish or French quotation goes on in a new paragraph
                if last == sign:
                    yield Quotation(unclosed.pop(), None)
                    last = ""
            if _opens(text, at, last):
                end = len(text) - len(text[at + 1 :].lstrip())
                unclosed.append(Mark(number, at, end, text[at:end]))
            elif not _is_inches(text, at, is_in_quotation=bool(unclosed)):
                start = len(text[:at].rstrip())
                if unclosed and unclosed[-1].sentence == number:
                    start = max(start, unclosed[-1].end)
                closer = Mark(number, start, at + 1, text[start : at + 1])
                # Inside guillemets, an inner quotation may be the one that lacks a mark.
                if sign == "»" and [one.text[0] for one in unclosed[-2:]] == ["«", "“"]:
                    yield Quotation(unclosed.pop(), None)
                is_inner = last == "«" and sign != "»" and _CLOSED_LATER.match(text, at)
                yield Quotation(unclosed.pop() if unclosed and not is_inner else None, closer)
    yield from (Quotation(one, None) for one in unclosed)


def _opens(text: str, at: int, last: str) -> bool:
    """A mark's place tells its side better than its shape: “ opens in English, closes in German.

    `last` is the innermost mark that is still open.
    """
    sign = text[at]
    if _PARTNERS.get(last) == sign:
        return False
    before, after = bool(_FREE_BEFORE.match(text, at)), bool(_FREE_AFTER.match(text, at + 1))
    if not last and (_TIGHT_PAIR if before and after else _FRENCH_PAIR).match(text, at):
        return True
    if before != after:
        return before
    if sign in '"“':
        return at == 0 or (not last and any(map(str.isalnum, text[at:])))
    return sign in "„«"


def _is_inches(text: str, at: int, *, is_in_quotation: bool) -> bool:
    """After a number, a mark closes a quotation only if no later mark does."""
    if text[at] in "“„" or not text[:at].rstrip()[-1:].isnumeric():
        return False
    if not is_in_quotation or text[at] not in '"”':
        return not is_in_quotation
    later = regex.compile(r'(?<!\p{N})["“”„«»]').search(text, at + 1)
    return bool(later and later[0] != "„" and not _opens(text, later.start(), "„"))


def _singles(texts: Sequence[str], sentences: Sequence[int]) -> Iterator[Quotation]:
    """Only pairs within a paragraph, as a lone one is mostly an apostrophe."""
    opener: Mark | None = None
    closer: Mark | None = None  # or an apostrophe, unless no surer one follows
    for number in sentences:
        for found in _SINGLE.finditer(texts[number]):
            mark = Mark(number, found.start(), found.end(), found[0])
            if found["opener"]:
                if opener and closer:
                    yield Quotation(opener, closer)
                opener, closer = mark, None
            elif opener and not _MAY_BE_APOSTROPHE.match(texts[number], mark.start):
                yield Quotation(opener, mark)
                opener = None
            else:
                closer = closer or mark
    if opener and closer:
        yield Quotation(opener, closer)
