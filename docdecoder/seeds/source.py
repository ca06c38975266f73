"""What a translation must not lose: addresses, placeholders, emoji, numbers and names."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import regex

from docdecoder.analysis.syntax import Sentence
from docdecoder.core.document import Span
from docdecoder.languages.registry import language_of
from docdecoder.seeds.names import name_spans
from docdecoder.seeds.numbers import NUMBER, NumberCheck

EMOJI = r"(?:(?=[\p{Extended_Pictographic}\p{Regional_Indicator}]|[\d#*]\uFE0F?\u20E3)\X)+"
WEB_ADDRESS = r"""\b(?:[a-z]{2,10}://|www\.)[^\s<>"“”«»]*[^\s<>"'.,;:!?)\]“”‘’«»]"""
MAIL_ADDRESS = r"\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
PLACEHOLDER = "|".join(
    (
        r"\$?\{\{[^{}]{0,200}\}\}|[$%]?\{[^{}\s]{0,200}\}|\{%[^{}]{0,200}%\}",
        r"(?<!\d)%(?:\d+\$|\(\w+\))?[-+0#]?\d*(?:\.\d+)?[lhz]{0,2}[sdifuxgrc@](?![a-z])",
        r"(?<!\w)%\d\b|%[A-Z_]{2,}%|\$[A-Z_]{2,}\b",
    )
)
_OPTION = r"""(?<![^\s(\["“„«'‘/])(?:--[a-z][\w-]*\w(?:=[\w./-]*\w)?|-[a-zA-Z]\b(?!-))"""
_VERBATIM = regex.compile(
    "|".join(
        (
            WEB_ADDRESS,
            MAIL_ADDRESS,
            PLACEHOLDER,
            r"</?[A-Za-z][^<>]{0,200}>|&#?\w{2,8};",
            r"(?<!\w)[@#][^\W\d]\w+",  # handles and hashtags
            r"(?<![\w/])(?:~|\.{0,2})(?:/[\w.-]*\w){2,}|\b[A-Z]:\\[^\s]*\w",  # file paths
            r"\b[^\W_]+(?:_[^\W_]+)+\b",  # snake_case
            r"\b[A-Z]+\d{4,}\w*",  # serial numbers
            _OPTION,
            r"\S{60,}",
            EMOJI,
        )
    )
)
_SIMILAR_NAME = 0.6  # "Peter" may become "Petrus"


@dataclass(frozen=True)
class Source:
    """A sentence to translate, and what has to survive of it."""

    sentence: Sentence
    protected: tuple[Span, ...] = ()  # what the file's format says to copy
    kept: tuple[Span, ...] | None = None  # its names by the whole document, and by the glossary

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def span(self) -> Span:
        return Span(0, len(self.text))

    @cached_property
    def verbatim(self) -> list[Span]:
        """The spans to be copied letter for letter, in order and without overlaps."""
        return verbatim_spans(self.text, self.protected)

    @cached_property
    def numbers(self) -> list[Span]:
        spans = (Span(*match.span()) for match in NUMBER.finditer(self.text))
        return [span for span in spans if not self._is_verbatim(span)]

    @cached_property
    def names(self) -> list[Span]:
        spans = name_spans([self.sentence])[0] if self.kept is None else self.kept
        return [span for span in spans if not self._is_verbatim(span)]

    def typeset(self, translation: str, language: str) -> str:
        """A model's translation with the target language's quotation marks, spaces and numbers."""
        verbatim = [self.text[start:end] for start, end in self.verbatim]
        return language_of(language).typography.apply(translation, language, self.text, verbatim)

    def lost_verbatim(self, translation: str) -> list[str]:
        # Spaces are ignored because n-best lists are often tokenised.
        packed = "".join(translation.split())
        needed = Counter(self.text[start:end] for start, end in self.verbatim)
        return [
            item
            for item, count in needed.items()
            for _ in range(count - packed.count("".join(item.split())))
        ]

    def lost_numbers(self, translation: str, language: str) -> list[str]:
        check = NumberCheck(self.text, translation, language, is_draft=False)
        return [self.text[slice(*span)] for span in self.numbers if not check.has(span)]

    def lost_names(self, translation: str) -> list[str]:
        names = [self.text[start:end] for start, end in self.names]
        absent = [name for name in names if name not in translation]
        capitalised = regex.findall(r"\p{Lu}\w+", translation) if absent else []
        return [n for n in absent if not get_close_matches(n, capitalised, 1, _SIMILAR_NAME)]

    def losses(self, translation: str, language: str) -> list[str]:
        """All that a translation drops. An empty one drops the whole sentence."""
        if not any(map(str.isalnum, translation)) and any(map(str.isalnum, self.text)):
            return self.text.split()
        return [
            *self.lost_verbatim(translation),
            *self.lost_numbers(translation, language),
            *self.lost_names(translation),
        ]

    def _is_verbatim(self, span: Span) -> bool:
        return any(other.start < span.end and span.start < other.end for other in self.verbatim)


def verbatim_spans(text: str, protected: Iterable[Span] = ()) -> list[Span]:
    return merge_spans([*protected, *(Span(*match.span()) for match in _VERBATIM.finditer(text))])


def merge_spans(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start < merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged
