"""Numbers, addresses and placeholders that a draft lacks.

A translator may reword what a model has to copy, so this is far more lenient than `Source.losses`.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

import regex
from num2words import num2words

from docdecoder.analysis.words import plain_sentence, without_accents
from docdecoder.core.document import Segment, Span
from docdecoder.languages.registry import language_of
from docdecoder.seeds.source import (
    MAIL_ADDRESS,
    PLACEHOLDER,
    WEB_ADDRESS,
    Source,
    digit_strings,
)

# For each kind of address: how the source writes one, and what can be its localised form.
_ADDRESSES = (
    (WEB_ADDRESS, rf"{WEB_ADDRESS}|(?<![@\w.-])(?:[\w-]{{2,63}}\.)+[a-z]{{2,10}}\b(?![@\w.]*@)"),
    (MAIL_ADDRESS, MAIL_ADDRESS),
)
_ARGUMENT_POSITION = regex.compile(r"(?<=%)\d+\$")  # reordered, "%s" becomes "%2$s"
_MESSAGE_CHOICE = regex.compile(r"\{\s*\w+\s*,\s*(?:plural|select)")  # ICU's braces hold text

# These are matched at a number's first digit, in the English.
_N = r"\d+(?:[.,]\d+)*"
_SCALE = r"(?:thousand|[mb]illion|trillion|bn|mn|m|k)\b"
_FREELY_REWORDED = regex.compile(
    r"""
      [01](?![.,:]?\d)                                 # an article, "no", "first"
    | (?<=\p{L}-?)                                   # part of a name: WW2, G-20
    | \d*0['’]?s\b                                     # a decade, a century or an age
    | \d\d?/\d | (?<=\d/)\d\d?\b                       # a date, a fraction, 24/7
    | (?<=\b\d{4}-|\b\d\d?-)\d\d?-\d | \d\d?([-.])\d\d?\1(?:\d\d){1,2}\b  # a month's number
    | (?<=\d:)                                         # minutes: "half past"
    | (?<=\d[^\d()]{0,30}\(\D{0,15})[^()]{0,30}\)  # restated: 300 km (190 miles)
    | 100\s?(?:%|per\s?cent) | (?:24|48)[\s-]hours?\b  # "wholly", "round the clock"
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_IMPERIAL = regex.compile(
    rf"""
      {_N} (?:\W{{0,3}}(?:to|and|or|by|x)?\W{{0,3}}{_N})? \W{{0,3}} (?:{_SCALE}\W)?
      (?:(?:square|sq|cubic|nautical|fluid|fl)\W{{1,2}})?
      (?: (?:mile|mi|mph|mpg|yard|yd|foot|feet|ft|inch|inche|acre|pound|lb|ounce|oz|stone|st|ton
            |gallon|pint|quart|cup|knot|degree|f|fahrenheit)s?\b | in\. | ['"′″] )
    | (?<=\d\W?(?:foot|feet|ft|['′])\W?)
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_MONEY = regex.compile(rf"(?i)(?<=[$£]\s?)|{_N}\W?(?:{_SCALE}\W)?(?:dollar|pound|USD|GBP)")
_CLOCK = regex.compile(r"(?i)(\d\d?)(?::\d\d|(?:\.?\d\d)?\s?(?:[ap]\.?m\b|o['’]clock|noon|GMT))")
_SPACED_DIGITS = regex.compile(r"\b\d+(?:\s\d{3,})+\b")  # thousands, or a telephone number
_SCALED = regex.compile(rf"(?i){_N}\W?{_SCALE}")

# These are looked for in the translation, in lower case and without accents.
_METRIC = regex.compile(r"\d|met(?:er|r)|kilo|gram|lit(?:er|r)|he[ck]tar|ton(?:ne|elada)|grad|degr")
_EURO = regex.compile(r"€|\beur(?:os?)?\b")
_AFTERNOON = r"\b(1[3-9]|2[0-3])(?::|\s?h\s?|\.(?=\d\d {0})|\s(?={0}))(\d\d)?"  # {0} is o'clock
_SCALE_WORD = r"\b[mb]ill?(?:i?on|iard)|\d\s?[mk]\b"
_AMID_DIGITS = regex.compile(r"(?<=\d)\s?(?:h|mil|m|euros?|[€:.,])\s?(?=\d)")  # 9h30
_ROMAN = regex.compile(r"\b(X{0,3})(IX|IV|V?I{0,3})(?<=[IVX])(?:e|ème|er|º)?\b")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_MOST_SPELT_DIGITS = 12


class Omission(NamedTuple):
    span: Span  # of the segment's English
    kind: str


def find_omissions(segment: Segment, translation: str, language: str) -> list[Omission]:
    """What a segment's translation lacks, in the order of the English."""
    source = Source(plain_sentence(segment.text), segment.protected)
    numbers = _WrittenNumbers(translation, language)
    return sorted(
        [
            *(Omission(span, "address") for span in _lost_addresses(source.text, translation)),
            *(Omission(span, "placeholder") for span in _lost_placeholders(segment, translation)),
            *(Omission(s, "number") for s in source.numbers if not numbers.has(source.text, s)),
        ]
    )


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


class _WrittenNumbers:
    """The numbers that a translation can be read to hold."""

    def __init__(self, translation: str, language: str) -> None:
        self._translation = translation
        self._language = language
        self._words = defaultdict(lambda: "(?!)", language_of(language).number_words)

    def has(self, english: str, number: Span) -> bool:
        def is_at(pattern: regex.Pattern[str]) -> regex.Match[str] | None:
            return pattern.match(english, number.start)

        spaced = _SPACED_DIGITS.finditer(english)
        whole = [found[0] for found in spaced if found.start() <= number.start < found.end()]
        digits = {
            regex.sub(r"\D", "", one).lstrip("0") for one in (english[slice(*number)], *whole)
        }
        if digits & self._digits or is_at(_FREELY_REWORDED):
            return True
        if is_at(_IMPERIAL) and _METRIC.search(self._text):
            return True
        if is_at(_MONEY) and _EURO.search(self._text) and not _EURO.search(english.lower()):
            return True
        if clock := is_at(_CLOCK):
            hour = int(clock[1]) % 12
            hours = (hour, hour + 12, hour + 1)  # "a quarter to", "halb sechs"
            is_named = hour == 0 and regex.search(self._words["noon"], self._text)
            return bool(is_named) or any(self._has_digits(str(one)) for one in hours)
        scale = f"{_SCALE_WORD}|{self._words['scale']}"
        rescaled = bool(is_at(_SCALED) or regex.search(scale, self._text))
        return any(map(self._has_digits, _equivalents(english[slice(*number)], rescaled=rescaled)))

    def _has_digits(self, digits: str) -> bool:
        return digits in self._digits or self._is_spelt_out(digits)

    def _is_spelt_out(self, digits: str) -> bool:
        if not 0 < len(digits) <= _MOST_SPELT_DIGITS:
            return False
        stems, one = [self._words[digits]], self._words["one"]
        for kind in ("cardinal", "ordinal"):
            spelt = without_accents(num2words(int(digits), lang=self._language, to=kind).lower())
            words = regex.findall(r"\w+", regex.sub(rf"^(?:{one}) ?(?=[hmt])", "", spelt))
            # Any word may inflect: zweite, zweiter; doscientos, doscientas.
            stems.append(r"\w{0,2}\W?".join(word[: max(4, len(word) - 2)] for word in words))
        return bool(regex.search(rf"\b(?:{one})?(?:{'|'.join(stems)})", self._text))

    @cached_property
    def _text(self) -> str:
        text = regex.sub(r"\p{No}", r" \g<0>", self._translation)  # or else 14½ would be 141/2
        return without_accents(unicodedata.normalize("NFKC", text).lower())

    @cached_property
    def _digits(self) -> set[str]:
        roman = _ROMAN.findall(self._translation)
        afternoon = regex.findall(_AFTERNOON.format(self._words["o'clock"]), self._text)
        times = [(str(int(hour) - 12), minutes) for hour, minutes in afternoon]
        return {
            *(hour + ending for hour, minutes in times for ending in ("", minutes)),
            *digit_strings(_AMID_DIGITS.sub(" ", self._text)),
            *(str(10 * len(tens) + _ROMAN_UNITS.index(units)) for tens, units in roman),
        }


def _equivalents(number: str, *, rescaled: bool) -> Iterator[str]:
    """Other digits for the same thing."""
    whole, *decimals = number.replace(",", "").split(".")
    if len(decimals) > 1 or len(number) > _MOST_SPELT_DIGITS:
        return
    value = Decimal(number.replace(",", ""))
    for exponent in (-6, -3, 0, 3, 6) if rescaled else (0,):  # 2.8 billion, 2800 millones
        yield f"{value.scaleb(exponent).normalize():f}".replace(".", "").lstrip("0")
    if decimals in (["25"], ["5"], ["75"]):
        yield whole  # "and a half"
    elif not decimals and len(number) == 2:
        yield from (century + number for century in ("18", "19", "20"))
    elif not decimals and len(number) == 4 and number[:2] in ("19", "20"):
        yield number[2:].lstrip("0") or number
