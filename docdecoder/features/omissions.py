"""Numbers, addresses and placeholders that a draft lacks."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import regex
from babel import Locale

from docdecoder.analysis.words import plain_sentence
from docdecoder.core.document import Segment, Span
from docdecoder.seeds.numbers import NumberCheck
from docdecoder.seeds.source import MAIL_ADDRESS, PLACEHOLDER, WEB_ADDRESS, Source

# For each kind of address: how the source writes one, and what can be its localised form.
_ADDRESSES = (
    (WEB_ADDRESS, rf"{WEB_ADDRESS}|(?<![@\w.-])(?:[\w-]{{2,63}}\.)+[a-z]{{2,10}}\b(?![@\w.]*@)"),
    (MAIL_ADDRESS, MAIL_ADDRESS),
)
_ARGUMENT_POSITION = regex.compile(r"(?<=%)\d+\$")  # reordered, "%s" becomes "%2$s"
_MESSAGE_CHOICE = regex.compile(r"\{\s*\w+\s*,\s*(?:plural|select)")  # ICU's braces hold text
_TEXT_ARGUMENT = regex.compile(r"%.*[s@]|.*name.*")  # which is no count


class Omission(NamedTuple):
    span: Span  # of the segment's English
    kind: str


def find_omissions(segment: Segment, translation: str, language: str) -> list[Omission]:
    """What a segment's translation lacks, in the order of the English."""
    source = Source(plain_sentence(segment.text), segment.protected)
    numbers = NumberCheck(source.text, translation, language, is_draft=True)
    placeholders = list(_lost_placeholders(segment, translation))
    if _is_for_one_number(segment, language):  # its count may be spelt out, or dropped
        texts = [segment.text[slice(*span)] for span in placeholders]
        counts = [at for at, text in enumerate(texts) if not _TEXT_ARGUMENT.fullmatch(text)]
        placeholders = [span for at, span in enumerate(placeholders) if at not in counts[:1]]
    return sorted(
        [
            *(Omission(span, "address") for span in _lost_addresses(source.text, translation)),
            *(Omission(span, "placeholder") for span in placeholders),
            *(Omission(span, "number") for span in source.numbers if not numbers.has(span)),
        ]
    )


def _is_for_one_number(segment: Segment, language: str) -> bool:
    """The French singular is for 0 too."""
    category = segment.plural.category if segment.plural else ""
    return category.startswith("=") or (category == "one" != Locale(language).plural_form(0))


def _lost_addresses(text: str, translation: str) -> Iterator[Span]:
    """Any other address of the same kind may be a localised one, so only their count tells."""
    for pattern, localised in _ADDRESSES:
        wanted = {found[0]: Span(*found.span()) for found in regex.finditer(pattern, text)}
        absent = [span for address, span in wanted.items() if address not in translation]
        if absent:
            others = set(regex.findall(localised, translation)) - set(
                regex.findall(localised, text)
            )
            yield from absent[len(others) :]


def _lost_placeholders(segment: Segment, translation: str) -> Iterator[Span]:
    def packed(text: str) -> str:
        return _ARGUMENT_POSITION.sub("", "".join(text.split()))

    text, written = segment.text, packed(translation)
    # Inline code may be translated, so it too is only counted.
    absent = [span for span in segment.protected if packed(text[slice(*span)]) not in written]
    stand_ins = len(segment.draft_protected) - (len(segment.protected) - len(absent))
    yield from absent[max(0, stand_ins) :]
    if _MESSAGE_CHOICE.search(text):
        return
    taken = [*segment.protected, *(found.span() for found in regex.finditer(WEB_ADDRESS, text))]
    used: Counter[str] = Counter()
    for found in regex.finditer(PLACEHOLDER, text):
        if not any(start < found.end() and found.start() < end for start, end in taken):
            name = packed(found[0])
            used[name] += 1
            # A named one need not be repeated, but each "%s" takes an argument of its own.
            is_anonymous = regex.fullmatch(r"%[^($%{]*[a-z@]|\{\}", found[0])
            if written.count(name) < (used[name] if is_anonymous else 1):
                yield Span(*found.span())
