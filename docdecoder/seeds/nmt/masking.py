"""Stand-ins for what an NMT model would garble, and the way back from them."""

import unicodedata
from collections.abc import Callable, Iterator
from itertools import count

import regex

from docdecoder.core.document import Span
from docdecoder.seeds.source import EMOJI, Source, merge_spans

_EDGE = rf"(?:{EMOJI}\s*)*"
_LEADING = regex.compile(_EDGE)
_TRAILING = regex.compile(rf"\s*{_EDGE}$")
_WORD_OR_SIGN = regex.compile(r"[\p{L}\p{M}]+|\X")
_MASK_LETTERS = ("X", "Z", "QZ", "ZXQ")  # models copy a capital with a number
_SIGNS = ("No", "So")  # tokenizers would flatten these: ², ½, ™


class Mask:
    """A sentence as the model gets to see it.

    A strict mask also hides numbers and names, for a second try after the model dropped one.
    """

    def __init__(self, source: Source, knows: Callable[[str], bool], *, strict: bool = False):
        text = source.text
        # Emoji at either end are no part of the sentence, so the model is spared them.
        start = _LEADING.match(text).end()
        end = max(start, _TRAILING.search(text, start).start())
        self._before, self._after = text[:start], text[end:]
        self._originals: dict[str, str] = {}  # by stand-in
        self._required: list[str] = []  # stand-ins, once for each time that they occur

        hidden = source.verbatim + (source.numbers + source.names if strict else [])
        unknown = [] if _is_plain(text, knows) else list(_unknown_words(text, knows))
        numbered = _stand_ins(text)
        parts, position = [], start
        for span in merge_spans(hidden + unknown):
            if span.start < start or span.end > end:
                continue
            original = text[span.start : span.end]
            folded = _without_accents(original)
            can_fold = span in unknown and original.isalpha() and knows(folded)
            if can_fold and not (strict and original[0].isupper()) and folded not in text:
                stand_in = folded
            else:
                stand_in = next(numbered)
            self._originals[stand_in] = original
            # "naive" for "naïve" is a word to translate; "Joao" has to come back.
            if not stand_in.islower():
                self._required.append(stand_in)
            parts += [text[position : span.start], stand_in]
            position = span.end
        self.text = "".join([*parts, text[position:end]])

    @property
    def has_words(self) -> bool:
        """Whether anything is left to translate."""
        rest = _replace(self.text, {item: "" for item in self._required if not item.isalpha()})
        return any(map(str.isalpha, rest))

    def lost(self, output: str) -> list[str]:
        """The originals whose stand-ins the model did not write."""
        written = _pattern(self._originals).findall(output) if self._originals else []
        lost = []
        for stand_in in self._required:
            if stand_in in written:
                written.remove(stand_in)
            else:
                lost.append(self._originals[stand_in])
        return lost

    def repeats(self, output: str) -> bool:
        """Whether the model wrote a stand-in more often than it was given."""
        written = _pattern(self._originals).findall(output) if self._originals else []
        return any(written.count(item) > self._required.count(item) for item in self._required)

    def restore(self, output: str) -> str:
        return self._before + _replace(output, self._originals) + self._after

    def hide(self, translation: str) -> str:
        """A translation as the model would have written it."""
        text = translation.removeprefix(self._before).removesuffix(self._after)
        for stand_in, original in self._originals.items():
            text = text.replace(original, stand_in, 1)
        return text


def _is_plain(text: str, knows: Callable[[str], bool]) -> bool:
    return knows(text) and not any(unicodedata.category(sign) in _SIGNS for sign in text)


def _unknown_words(text: str, knows: Callable[[str], bool]) -> Iterator[Span]:
    for match in _WORD_OR_SIGN.finditer(text):
        word = match[0]
        flattened = unicodedata.normalize("NFKC", word) != word
        if not knows(word) or (flattened and unicodedata.category(word[0]) in _SIGNS):
            yield Span(*match.span())


def _without_accents(word: str) -> str:
    return regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", word))


def _stand_ins(text: str) -> Iterator[str]:
    free = (letters for letters in _MASK_LETTERS if not regex.search(rf"{letters}\d", text))
    letters = next(free, _MASK_LETTERS[-1] * 2)
    # Beside a digit, X1 would read as another number, so a letter closes the stand-in.
    close = letters if regex.search(r"\d", text) else ""
    return (f"{letters}{number}{close}" for number in count(1))


def _pattern(stand_ins: dict[str, str]) -> regex.Pattern[str]:
    longest_first = sorted(stand_ins, key=len, reverse=True)
    return regex.compile(
        "|".join(rf"\b{item}\b" if item.islower() else item for item in longest_first)
    )


def _replace(text: str, replacements: dict[str, str]) -> str:
    if not replacements:
        return text
    return str(_pattern(replacements).sub(lambda match: replacements[match[0]], text))
