"""Whether a translation has the numbers of its English, with their signs, and no others.

A person may convert, round or reword a number. A model has to copy it or spell it out.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

import regex
from num2words import CONVERTER_CLASSES, num2words

from docdecoder.analysis.words import without_accents
from docdecoder.core.document import Span
from docdecoder.languages.registry import LANGUAGES, language_of

NUMBER = regex.compile(r"[0-9]+(?:[.,][0-9]+)*")
_DIGIT_GROUPS = regex.compile(r"[0-9]+(?:[.,'\s][0-9]+)*")
_MOST_GROUPS = 6  # in one number, as in 1 000 000 000,25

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
_CLOCK = regex.compile(
    r"""(?ix) (\d\d?) (?:(?:\.\d\d)?\s?(?:[-–]|to|and|or|until)\s?\d\d?)?  # 6-8 p.m.
    (?::\d\d|(?:\.?\d\d)?\s?(?:[ap]\.?m\b|o['’]clock|noon|GMT))"""
)
_SPACED_DIGITS = regex.compile(r"\b\d+(?:\s\d{3,})+\b")  # thousands, or a telephone number
_SCALED = regex.compile(rf"(?i){_N}\W?{_SCALE}")

# These are looked for in the English.
_NUMBER_WORD = regex.compile(
    r"""(?ix)\b(?: zero|nil|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen
    | (?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ie) | hundred|thousand|\w+illion|dozen|score
    | first|second|third|fifth|ninth|twelfth|half|quarter|once|twice|double|triple|single|both
    | noon|midday|midnight|fortnight|week|hour|decade|century|centuries|millenni|percent|per\ cent
    | jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec | (?-i:[IVXL]{2,}\b) ) | \p{No}"""
)
_MORNING = regex.compile(r"(?i)\b(0?[1-9]|1[01])(?:[:.]\d\d)?\s?a\.?m\b\.?")
_SIGNED_NUMBER = regex.compile(r"[$£€¥]\s?\d[\d.,]*(?<=\d)|\d[\d.,]*\s?[%€]")
_NEGATIVE = regex.compile(r"(?<![^\s(])[-−](\d[\d.,]*)(?<=\d)")

# These are looked for in the translation, in lower case and without accents.
_METRIC = regex.compile(r"\d|met(?:er|r)|kilo|gram|lit(?:er|r)|he[ck]tar|ton(?:ne|elada)|grad|degr")
_EURO = regex.compile(r"€|\beur(?:os?)?\b")
_AFTERNOON = r"\b(1[3-9]|2[0-3])(?::|\s?h\s?|\.(?=\d\d {0})|\s(?={0}))(\d\d)?"  # {0} is o'clock
_SCALE_WORD = r"\b[mb]ill?(?:i?on|iard)|\d\s?[mk]\b"
_AMID_DIGITS = regex.compile(r"(?<=\d)\s?(?:h|mil|m|euros?|[€:.,])\s?(?=\d)")  # 9h30
_ROMAN = regex.compile(r"\b(X{0,3})(IX|IV|V?I{0,3})(?<=[IVX])(?:e|ème|er|º)?\b")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_SIGNS = {
    "$": r"\$|d[oó]ll?ar|USD|CAD|AUD|€|euro",  # a translator may convert a price
    "£": r"£|livre|pfund|libra|GBP|€|euro",
    "€": r"€|eur",
    "¥": r"¥|yen|yuan|JPY|CNY",
    "%": r"%|cent|zent|cien|p\. ?100",
}
_MINUS = r"(?i)[-−–]\s?\d|minus|moins|menos|bajo|unter|sous|n[eé]gati"
_MOST_SPELT_DIGITS = 12


class NumberCheck:
    def __init__(self, english: str, translation: str, language: str, *, is_draft: bool) -> None:
        self._english, self._translation = english, translation
        self._language = language
        self._is_draft = is_draft
        self._words = defaultdict(lambda: "(?!)", language_of(language).number_words)

    def has(self, number: Span) -> bool:
        """Whether the translation has a number of the English."""
        english, written = self._english, self._english[slice(*number)]
        spaced = _SPACED_DIGITS.finditer(english)
        whole = [found[0] for found in spaced if found.start() <= number.start < found.end()]
        if {*map(_bare, (written, *whole))} & self._digits:
            return True
        if self._is_draft and self._is_reworded(number.start):
            return True
        if clock := _CLOCK.match(english, number.start):
            hour = int(clock[1]) % 12
            hours = (hour, hour + 12, hour + self._is_draft)  # "a quarter to", "halb sechs"
            is_named = hour == 0 and regex.search(self._words["noon"], self._text)
            return bool(is_named) or any(self._has_digits(str(one)) for one in hours)
        if not self._is_draft:
            is_decade = regex.match(r"\d{4}['’]?s\b", english[number.start :])  # les années 60
            is_whole = "." not in written
            return is_whole and self._has_digits(written[2:] if is_decade else _bare(written))
        scale = f"{_SCALE_WORD}|{self._words['scale']}"
        rescaled = bool(_SCALED.match(english, number.start) or regex.search(scale, self._text))
        return any(map(self._has_digits, _equivalents(written, rescaled=rescaled)))

    def added(self, around: str = "") -> str | None:
        """A number that is neither in the English nor in the English `around` it."""
        english = self._english
        grouped = regex.sub(r"(?<=\d)(?:\s(?=\d{3}\b)|\s?h\s?(?=\d))", ",", self._translation)
        if not (written := NUMBER.findall(grouped)):
            return None
        given = len(NUMBER.findall(english)) + len(_NUMBER_WORD.findall(english))
        if given and self._is_draft:  # beside other numbers, a translator may add a conversion
            return None
        known = _digit_strings(english) | _digit_strings(around)
        new = [one for one in written if _bare(one) not in known]
        # "1" may stand for "a", and a draft's "2" for "a couple".
        new = [one for one in new if len(one) > 1 or not (self._is_draft or one == "1")]
        return str(new[0]) if new and len(written) > given else None

    def moved_times(self) -> Iterator[Span]:
        """Those of the morning that are now after noon."""
        text = self._translation
        for time in _MORNING.finditer(self._english):
            hour = int(time[1])
            is_kept = regex.search(rf"(?<![\d:.,])0?{hour}(?!\d|[\d:. ]*p\.? ?m\b)", text)
            late = rf"(?<![\d:.,]){hour + 12}\s?(?:[:.]\d\d|h|Uhr)|\b{hour}[\d:. ]*p\.? ?m\b"
            if not is_kept and regex.search(late, text):
                yield Span(*time.span())

    def lost_signs(self) -> Iterator[Span]:
        """Numbers that are written without their currency, percent or minus sign."""
        signed = _SIGNED_NUMBER.finditer(self._english)
        numbers = [(one, _SIGNS.get(one[0][0]) or _SIGNS[one[0][-1]]) for one in signed]
        for number, sign in (
            *numbers,
            *((one, _MINUS) for one in _NEGATIVE.finditer(self._english)),
        ):
            # Without its digits it is reworded, as in "half", or is told of as an omission.
            is_written = _bare(number[0]) in _digit_strings(self._translation)
            if is_written and not regex.search(sign, self._translation, regex.IGNORECASE):
                yield Span(*number.span())

    def _is_reworded(self, at: int) -> bool:
        english = self._english
        in_euros = _EURO.search(self._text) and not _EURO.search(english.lower())
        return bool(
            _FREELY_REWORDED.match(english, at)
            or (_IMPERIAL.match(english, at) and _METRIC.search(self._text))
            or (_MONEY.match(english, at) and in_euros)
        )

    def _has_digits(self, digits: str) -> bool:
        return digits in self._digits or self._is_spelt_out(digits)

    def _is_spelt_out(self, digits: str) -> bool:
        if not 0 < len(digits) <= _MOST_SPELT_DIGITS or self._language not in CONVERTER_CLASSES:
            return False
        stems, one = [self._words[digits]], self._words["one"]
        # num2words lacks the ordinals of many a language that a phrase table may have.
        for kind in ("cardinal", "ordinal") if self._language in LANGUAGES else ("cardinal",):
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
            *_digit_strings(self._translation),
            *_digit_strings(_AMID_DIGITS.sub(" ", self._text)),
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


def _bare(number: str) -> str:
    return str(regex.sub(r"\D", "", number)).lstrip("0")


def _digit_strings(text: str) -> set[str]:
    """Every number that the text can be read to hold, whatever its separators."""
    found = {""}  # minutes of zero may go unsaid
    for match in _DIGIT_GROUPS.finditer(unicodedata.normalize("NFKC", text)):
        groups = regex.findall(r"\d+", match[0])
        for first in range(len(groups)):
            for last in range(first, min(first + _MOST_GROUPS, len(groups))):
                found.add("".join(groups[first : last + 1]).lstrip("0"))
    return found
