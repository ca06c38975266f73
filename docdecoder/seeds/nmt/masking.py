"""Stand-ins for what an NMT model would garble, and the way back from them."""

import unicodedata
from collections.abc import Callable, Iterator
from enum import Enum, auto
from itertools import count

import regex

from docdecoder.analysis.words import without_accents
from docdecoder.core.document import Span
from docdecoder.seeds.plain_english import fold_signs, is_shouted, truecase
from docdecoder.seeds.source import EMOJI, Source, merge_spans

_EDGE = rf"(?:{EMOJI}\s*)*"
_LEADING = regex.compile(_EDGE)
_NOTES = r"(?<=[.!?][”\"]?)(?:\[\w{1,3}\])+"  # "hurt.[3][4]" would lose its stop
_LABEL_DOTS = r"(?<=^\w+(?: \w+){0,3})(?:…|\.\.\.)"  # "Loading…" would be copied
_TRAILING = regex.compile(rf"(?:{_NOTES}|{_LABEL_DOTS})?\s*{_EDGE}$")
_WORD_OR_SIGN = regex.compile(r"[\p{L}\p{M}\u00ad]+|\X")
_AMOUNT = regex.compile(r"[$£€¥]\d[\d.,]*(?<=\d)")
_QUOTATION_MARK = regex.compile(r"""["“”„]|«\s?|\s?»""")
_MASK_LETTERS = ("X", "Z", "QZ", "ZXQ")  # models copy a capital with a number
_SIGNS = ("No", "So")  # tokenizers would flatten these: ², ½, ™
_COUNT = regex.compile(r"#|%[^a-z]*(?:\(\w+\))?l*[diu]|\W+\w*(?i:count|num|\bn\b)\w*\W+")
_FIRST_COUNT = 37  # too large to be spelt out


class Wording(Enum):
    """A model that fails at a sentence often succeeds if it is put another way."""

    PLAIN = auto()
    STRICT = auto()  # with numbers and names hidden too
    OPEN = auto()  # without its full stop, and with no word in capitals
    QUOTED = auto()


class Mask:
    """A sentence as the model gets to see it."""

    def __init__(
        self,
        source: Source,
        knows: Callable[[str], bool],
        wording: Wording = Wording.PLAIN,
    ) -> None:
        text = source.text
        # Emoji and such at either end are no part of the sentence, so the model is spared them.
        start = _LEADING.match(text).end()
        end = max(start, _TRAILING.search(text, start).start())
        self._has_stop = wording is Wording.OPEN and bool(regex.search(r"\w\.$", text[start:end]))
        self._before, self._after = text[:start], text[end - self._has_stop :]
        self._is_quoted = wording is Wording.QUOTED and not _QUOTATION_MARK.search(text)
        self._is_shouted = is_shouted(source)
        self._originals: dict[str, str] = {}  # by stand-in
        self._required: list[str] = []  # stand-ins, once for each time that they occur
        shown = self._with_stand_ins(source, Span(start, end - self._has_stop), knows, wording)
        if self._is_shouted or wording is Wording.OPEN:
            shown = truecase(shown, whole=self._is_shouted)
        self.text = f'"{shown}"' if self._is_quoted else shown

    def _with_stand_ins(
        self, source: Source, part: Span, knows: Callable[[str], bool], wording: Wording
    ) -> str:
        text, is_strict = source.text, wording is Wording.STRICT
        hidden = list(source.verbatim)
        if is_strict:
            amounts = (Span(*found.span()) for found in _AMOUNT.finditer(text))
            hidden += [*source.numbers, *source.names, *amounts]
        unknown = [] if _is_plain(text, knows) else list(_unknown_words(text, knows))
        lettered, counts = (
            _stand_ins(text),
            (str(n) for n in count(_FIRST_COUNT) if str(n) not in text),
        )
        parts, position = [], part.start
        for span in merge_spans(hidden + unknown):
            if span.start < part.start or span.end > part.end:
                continue
            original = text[span.start : span.end]
            folded = without_accents(original)
            can_fold = span in unknown and original.isalpha() and knows(folded)
            if can_fold and not (is_strict and original[0].isupper()) and folded not in text:
                stand_in = folded
            elif not is_strict and (number := _counted_number(source, span)):
                is_free = "1" not in text and "1" not in self._originals
                stand_in = "1" if number == "Sing" and is_free else next(counts)
            else:
                stand_in = next(lettered)
            self._originals[stand_in] = original
            # "naive" for "naïve" is a word to translate; "Joao" has to come back.
            if not stand_in.islower():
                self._required.append(stand_in)
            parts += [fold_signs(text[position : span.start]), stand_in]
            position = span.end
        return "".join([*parts, fold_signs(text[position : part.end])])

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
        if self._is_quoted:
            output = _QUOTATION_MARK.sub("", output).strip()
        if self._after.startswith((".", "…")):
            output = output.removesuffix(".")
        originals = self._originals
        if self._is_shouted:
            output, originals = output.upper(), {k.upper(): v for k, v in originals.items()}
        return self._before + _replace(output, originals) + self._after

    def hide(self, translation: str) -> str:
        """A translation as the model would have written it."""
        text = translation.removeprefix(self._before).removesuffix(self._after)
        for stand_in, original in self._originals.items():
            text = text.replace(original, stand_in, 1)
        return truecase(text, whole=True) if self._is_shouted else text


def _counted_number(source: Source, span: Span) -> str | None:
    """The number of the noun that a placeholder counts, for which a model must see a figure."""
    placeholder = source.text[span.start : span.end]
    later = [word for word in source.sentence.words if word.start > span.end]
    noun = next((word for word in later[:3] if word.upos != "ADJ"), None)
    if placeholder[0] not in "#%{$" or noun is None or later[0].start > span.end + 1:
        return None
    if _COUNT.fullmatch(placeholder):
        return "Plur" if noun.form.endswith("s") else noun.feats.get("Number", "Plur")
    return "Plur" if noun.upos == "NOUN" and noun.feats.get("Number") == "Plur" else None


def _is_plain(text: str, knows: Callable[[str], bool]) -> bool:
    has_signs = not text.isascii() and any(unicodedata.category(sign) in _SIGNS for sign in text)
    return knows(fold_signs(text)) and not has_signs


def _unknown_words(text: str, knows: Callable[[str], bool]) -> Iterator[Span]:
    for match in _WORD_OR_SIGN.finditer(text):
        word = fold_signs(match[0])
        flattened = unicodedata.normalize("NFKC", word) != word
        if not knows(word) or (flattened and unicodedata.category(word[0]) in _SIGNS):
            yield Span(*match.span())


def _stand_ins(text: str) -> Iterator[str]:
    free = (letters for letters in _MASK_LETTERS if not regex.search(rf"{letters}\d", text))
    letters = next(free, _MASK_LETTERS[-1] * 2)
    # Beside a digit, X1 would read as another number, so a letter closes the stand-in.
    close = letters if regex.search(r"\d", text) else ""
    return (f"{letters}{number}{close}" for number in count(1))


def _pattern(stand_ins: dict[str, str]) -> regex.Pattern[str]:
    longest_first = sorted(stand_ins, key=len, reverse=True)
    return regex.compile(
        "|".join(
            rf"\b{item}\b" if item.islower() or item.isdigit() else item for item in longest_first
        )
    )


def _replace(text: str, replacements: dict[str, str]) -> str:
    if not replacements:
        return text
    return str(_pattern(replacements).sub(lambda match: replacements[match[0]], text))
