"""A book's title and table of contents. A label that repeats a heading follows its translation."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from docdecoder.core.document import Replacement, Span, TranslatedSegment, apply_replacements
from docdecoder.formats.drafts import Draft

_LONGEST_HEADING = 300  # characters
_NUMBERING = re.compile(r"(?:[\d.]+|[IVXLC]+(?=[.:)]| [-–—]))?[-–—.:)\s]*")  # before a heading
_GAP = re.compile(r"[-–—.:,\s]*")  # between the lines of one
_STOPS = ".: \u00a0\u202f"  # a heading may end in these where its label does not
_PLAIN_MARKS = str.maketrans("’‘“”\u00a0", "''\"\" ")

Edits = Callable[[TranslatedSegment], Iterable[Replacement]]


class Headings:
    """The segments that labels repeat. Markup does not tell them, as many books have only `p`."""

    def __init__(self, texts: Sequence[str], labels: Iterable[Draft]) -> None:
        """`texts` are those of all the book's segments."""
        self._texts = texts
        self._indices: dict[str, list[int]] = defaultdict(list)  # by key
        for index, text in enumerate(texts):
            if len(text) <= _LONGEST_HEADING:
                self._indices[_key(text)].append(index)
        self._labels: dict[int, list[tuple[Draft, Span]]] = defaultdict(list)  # by segment
        self.other_labels: list[Draft] = []
        for label in labels:
            starts = 0, _end_of(_NUMBERING, label.text, 0)
            spans = next(filter(None, (self._repeated(label.text, at) for at in starts)), {})
            for index, span in spans.items():
                self._labels[index].append((label, span))
            if not spans:
                self.other_labels.append(label)

    def with_labels(self, index: int, edits: Edits) -> Edits:
        """Extend a segment's edits to the labels that repeat it."""
        old = self._texts[index]

        def all_edits(new: TranslatedSegment) -> Iterator[Replacement]:
            yield from edits(new)
            for label, span in self._labels[index] if new.text not in ("", old) else ():
                text = new.text.rstrip(_STOPS)
                is_shouted = label.text[slice(*span)].isupper() and not old.isupper()
                change = Replacement(*span, text.upper() if is_shouted else text)
                reworded = apply_replacements(label.text, [change])
                yield from label.edits(TranslatedSegment(reworded, replacements=(change,)))

        return all_edits if index in self._labels else edits

    def _repeated(self, label: str, start: int) -> dict[int, Span]:
        """Each segment's place in the label, if a run of them makes up all from `start` on."""
        ends = range(min(len(label), start + _LONGEST_HEADING), start, -1)
        keys = dict.fromkeys(_key(label[start:end]) for end in ends)
        firsts = (index for key in keys for index in self._indices.get(key, ()))
        runs = (self._run_from(first, label, start) for first in firsts)
        return next(filter(None, runs), {})

    def _run_from(self, first: int, label: str, start: int) -> dict[int, Span]:
        spans = {}
        for index in range(first, len(self._texts)):
            heading = self._texts[index].rstrip(_STOPS)
            end = start + len(heading)
            if _key(label[start:end]) != _key(heading):
                break
            spans[index] = Span(start, end)
            start = _end_of(_GAP, label, end)
            if start >= len(label):
                return spans
        return {}


def _key(text: str) -> str:
    return text.rstrip(_STOPS).lower().translate(_PLAIN_MARKS)


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
