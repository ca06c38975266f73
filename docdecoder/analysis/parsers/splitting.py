"""Sentence boundaries, by rule.

Statistical parsers now and then cut a sentence in the middle, which ruins its translation.
These rules cut only after final punctuation, and leave a doubtful place uncut.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import regex

from docdecoder.analysis.parsers.settings import ParserSettings
from docdecoder.analysis.syntax import Analyzer, Sentence
from docdecoder.core.document import Span

MAX_SENTENCE_CHARACTERS = 3000  # text without full stops is cut at a comma or a space

# What is one word, whatever punctuation it holds.
UNBREAKABLE = regex.compile(
    r"""\{\{[^{}]{1,200}\}\} | \{%[^{}]{1,200}%\} | [$%\#]?\{[^{}\s]{0,200}\}
    | (?<!\d)%(?:\d+\$|\(\w+\))?[-+0\#]?\d*(?:\.\d+)?l{0,2}[sdifu@](?!\w)
    | \b(?:https?://|www\.)[^\s<>"]*[^\s<>"'.,;:!?)\]”’»]""",
    regex.VERBOSE,
)
_EMOJI = r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\u200d\ufe0f]"
_ENDING = regex.compile(
    rf"""(?<![.!?…])(?P<mark>[.!?…]++) (?P<closers>(?:["'”“’»«)\]]|\s»(?!\w)|\[\d+\])*+)
    (?:\s*+{_EMOJI}|\s+[:;]-?[()DP](?!\S))*+ (?=\s)""",
    regex.VERBOSE,
)
_NEXT_WORD = regex.compile(r"""\s+(?:["'“„‘«»(\[¿¡*•–—-]\s?)*(\w+|[{%$€£@#<])""")
_LAST_WORD = regex.compile(r"(?r)[\w.'’-]{0,40}")
_DOTTED_LETTERS = regex.compile(r"(?:\p{L}{1,2}\.)+\p{L}{1,2}|\p{L}")
_SPEECH_TAG = regex.compile(
    r"\s+(?:\p{Lu}[\w.]*\s){1,3}(?:said|says|asked|asks|cried|shouted|replied|whispered)[.,]"
)
_SHORT_BRACKET = regex.compile(r"(?<=[\w,] )\([^()]{1,200}\)")
_LETTERS = regex.compile(r"\p{L}")
_LIST_LABEL = regex.compile(r"[IVX]+\.|\p{L}\.")

_NEVER_FINAL = frozenset(["e.g", "i.e", "vs", "v", "cf", "Mr", "Mrs", "Ms", "Dr"])


class SplittingAnalyzer(Analyzer):
    """An analyzer that cuts by these rules, and parses all the sentences in one batch."""

    def __init__(self, settings: ParserSettings) -> None:
        self._settings = settings

    def split(self, texts: Sequence[str]) -> list[list[Sentence]]:
        cut = [[text[a:b] for a, b in sentence_spans(text, self._settings)] for text in texts]
        parsed = iter(self.parse([sentence for sentences in cut for sentence in sentences]))
        return [[next(parsed) for _ in sentences] for sentences in cut]


def sentence_spans(text: str, settings: ParserSettings) -> list[Span]:
    """The sentences of a text. Only white space falls between them."""
    shielded = {
        offset
        for pattern in (UNBREAKABLE, _SHORT_BRACKET)
        for match in pattern.finditer(text)
        for offset in range(*match.span())
    }
    spans: list[Span] = []
    start = 0
    for ending in _ENDING.finditer(text):
        if (
            ending.start() not in shielded
            and _LETTERS.search(text, start, ending.start())
            and _ends_sentence(text, start, ending, settings)
        ):
            spans += _within_limit(text, start, ending.end())
            start = ending.end()
    return [*spans, *_within_limit(text, start, len(text))]


def _ends_sentence(
    text: str, start: int, ending: regex.Match[str], settings: ParserSettings
) -> bool:
    following = _NEXT_WORD.match(text, ending.end())
    if not following or not _LETTERS.search(text, ending.end()):
        return False
    next_word, mark = following[1], ending["mark"]
    if next_word[0].islower() and not any(map(str.isupper, next_word)):
        # Only writers who begin their sentences in lower case can have ended one here.
        first = _LETTERS.search(text, start)
        if not first or not first[0].islower() or ending["closers"] or mark not in (".", "?", "!"):
            return False
    if mark != ".":
        return not (ending["closers"] and _SPEECH_TAG.match(text, ending.end()))
    last_word = _LAST_WORD.match(text, start, ending.start())[0]
    is_never_final = last_word in (*_NEVER_FINAL, *settings.never_final.split())
    if is_never_final or _LIST_LABEL.fullmatch(text[start : ending.end()].strip()):
        return False
    always, before_numbers = _abbreviations(settings)
    if last_word in before_numbers and next_word[0].isdigit():
        return False
    is_ordinal = settings.dots_ordinals and last_word.isdigit() and len(last_word) < 3
    if last_word in always or is_ordinal or _DOTTED_LETTERS.fullmatch(last_word):
        return bool(ending["closers"]) or next_word in settings.openers.split()
    return True


@cache
def _abbreviations(settings: ParserSettings) -> tuple[frozenset[str], frozenset[str]]:
    """Those that are always abbreviations, and those that are so before a number."""
    from sacremoses.corpus import NonbreakingPrefixes

    entries = [line.split() for line in NonbreakingPrefixes().words(settings.language)]
    always = [entry[0] for entry in entries if len(entry) == 1]
    before_numbers = [entry[0] for entry in entries if len(entry) > 1]
    return frozenset(always + settings.abbreviations.split()), frozenset([*before_numbers, "no"])


def _within_limit(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        stop = end
        if end - start > MAX_SENTENCE_CHARACTERS:
            limit = start + MAX_SENTENCE_CHARACTERS
            places = (text.rfind(gap, start + 1, limit) for gap in ("; ", ", ", " "))
            # A single word is never cut, however long.
            stop = next((place + 1 for place in places if place > 0), text.find(" ", limit, end))
            stop = end if stop < 0 else stop
        piece = text[start:stop]
        if piece.strip():
            yield Span(stop - len(piece.lstrip()), start + len(piece.rstrip()))
        start = stop
