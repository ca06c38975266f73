"""What shows that a text is no translation of its source, beside what it drops of `Source`.

A model's hypotheses and a person's draft go through the same guards. A draft gets more latitude,
since a person rewords more freely, and a model can simply be asked again.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

import regex

from docdecoder.analysis.alignment.coverage import Coverage, measure_coverage
from docdecoder.analysis.syntax import Word
from docdecoder.analysis.words import plain_sentence
from docdecoder.core.document import Span
from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.registry import load_aligner
from docdecoder.seeds.source import NUMBER, PLACEHOLDER, Source, digit_strings
from docdecoder.seeds.units import UNTRANSLATED, Fault

# Each is passed by about 1 in 1,000 sentences of human translations in the development sets.
_UNRELATED, _CLAUSE_LOST = 10.0, 16.0
# Past these a model is asked again, and the new answer has to cover clearly more.
_MAY_BE_UNRELATED, _MAY_BE_LOST, _CLEARLY_BETTER = -1.5, 5.5, 5.0

# A translation's length in characters, against its source's. Outside these bounds the model has
# dropped a clause or is repeating itself. Short sentences vary too much to tell.
_LENGTH_RATIOS = (0.6, 2.2)
_LENGTH_SLACK = 20

_ENGLISH_ONLY = 10  # times as frequent in English as in the target language
_QUOTED = regex.compile(r"""["“„«'‘(][^"“”„«»()]{1,200}["”“»'’)]""")
_NUMBER_WORD = regex.compile(
    r"""(?ix)\b(?: zero|nil|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen
    | (?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ie) | hundred|thousand|\w+illion|dozen|score
    | first|second|third|fifth|ninth|twelfth|half|quarter|once|twice|double|triple|single|both
    | noon|midday|midnight|fortnight|week|hour|decade|century|centuries|millenni|percent|per\ cent
    | jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec | (?-i:[IVXL]{2,}\b) ) | \p{No}"""
)
_MORNING = regex.compile(r"(?i)\b(0?[1-9]|1[01])(?:[:.]\d\d)?\s?a\.?m\b\.?")
_CLOCK_HOUR = r"(?<![\d:.,]){}\s?(?:[:.]\d\d|h|Uhr)"
_SIGNS = {
    "$": r"\$|d[oó]ll?ar|USD|CAD|AUD|€|euro",  # a translator may convert a price
    "£": r"£|livre|pfund|libra|GBP|€|euro",
    "€": r"€|eur",
    "¥": r"¥|yen|yuan|JPY|CNY",
    "%": r"%|cent|zent|cien|p\. ?100",
}
_SIGNED_NUMBER = regex.compile(r"[$£€¥]\s?\d[\d.,]*(?<=\d)|\d[\d.,]*\s?[%€]")
_NEGATIVE = regex.compile(r"(?<![^\s(])[-−](\d[\d.,]*)(?<=\d)")
_MINUS = r"(?i)[-−–]\s?\d|minus|moins|menos|bajo|unter|sous|n[eé]gati"
_ARGUMENT = regex.compile(r"%[^($%{]*[a-z@]")  # one that is taken in its turn


class Guards:
    """One translation of a sentence, examined."""

    def __init__(
        self, source: Source, text: str, language: str, *, is_draft: bool = False, around: str = ""
    ) -> None:
        """`around` is English from which a translator may have moved a number here."""
        self._around = around
        self._source = source
        self.text = text
        self._language = language
        self._is_draft = is_draft

    @cached_property
    def coverage(self) -> Coverage:
        aligner = load_aligner(self._language)
        if not aligner.has_table:
            return Coverage()
        return measure_coverage(aligner, self._source.text, self.text)

    @cached_property
    def faults(self) -> tuple[Fault, ...]:
        """If all of it is wrong, that alone is told."""
        whole = self._source.span
        if copied := self._left_in_english():
            return (Fault(UNTRANSLATED, copied, "this is left in English"),)
        if self.coverage.mismatch > _UNRELATED and self.coverage.gap <= _CLAUSE_LOST:
            return (Fault("unrelated", whole, "the translation has little to do with this"),)
        found = [*self._changed_times(), *self._lost_signs(), *self._swapped_arguments()]
        if self.coverage.gap > _CLAUSE_LOST:
            reason = "the translation seems to lack this part"
            found.append(Fault("omission", self.coverage.missing, reason))
        if number := self._invented_number():
            found.append(Fault("addition", whole, f"the translation adds the number {number}"))
        return tuple(found)

    @property
    def is_doubtful(self) -> bool:
        mismatch, uncovered, gap, _ = self.coverage
        return uncovered > 1 and (mismatch > _MAY_BE_UNRELATED or gap > _MAY_BE_LOST)

    def yields_to(self, other: "Guards") -> bool:
        """Whether another translation is so much more faithful that this one must not win."""
        if len(self.faults) != len(other.faults):
            return len(other.faults) < len(self.faults)
        lead = self.coverage.mismatch - other.coverage.mismatch
        # A copied word is its own best partner, but covers nothing.
        return self.is_doubtful and lead > _CLEARLY_BETTER and other._copies() <= self._copies()

    def _copies(self) -> int:
        written, known = set(self.text.split()), word_list(self._language)
        english = (word for word in self._source.text.split() if word.islower() and word.isalpha())
        return sum(word in written and not known.knows(word) for word in english)

    def _left_in_english(self) -> Span | None:
        """A run of the source's own words. Titles, names and quotations may rightly stay."""
        english, targets = self._unprotected_words(), plain_sentence(self.text).words
        written = {word.form for word in targets}
        for is_copied, group in groupby(english, lambda word: word.form in written):
            run = list(group)
            is_whole = len(run) == len(english)
            if is_copied and (is_whole or len(run) >= (6 if self._is_draft else 2)):
                telling = [word for word in run if word.form.islower() or word is english[0]]
                least = 3 if self._is_draft else 1 if is_whole else 2
                if self._count_english(telling) >= least:
                    return Span(run[0].start, run[-1].end)
        return self._source.span if not self._is_draft and self._is_other_english(targets) else None

    def _is_other_english(self, targets: Sequence[Word]) -> bool:
        """A model may also answer in English of its own."""
        given = {word.form for word in plain_sentence(self._source.text).words}
        added = [word for word in targets if word.form.islower() and word.form not in given]
        return len(added) > 2 and self._count_english(added) > max(2, len(added) / 2)

    def _unprotected_words(self) -> list[Word]:
        text = self._source.text
        quoted = [found.span() for found in _QUOTED.finditer(text) if len(found[0]) < len(text) / 2]
        kept = [*self._source.verbatim, *self._source.names, *quoted]
        return [
            word
            for word in plain_sentence(text).words
            if word.form.isalpha() and not any(start <= word.start < end for start, end in kept)
        ]

    def _count_english(self, words: Sequence[Word]) -> int:
        aligner = load_aligner(self._language)
        own, theirs = (aligner.frequencies(words, side) for side in ("source", "target"))
        return sum(
            aligner.is_common(word)
            and here > _ENGLISH_ONLY * there
            and word.form.lower() in word_list("en")
            and (len(words) > 1 or not word_list(self._language).knows(word.form))
            for word, here, there in zip(words, own, theirs, strict=True)
        )

    def _invented_number(self) -> str | None:
        """Beside other numbers, a translator may add a conversion."""
        english, written = self._source.text, NUMBER.findall(self.text)
        if not written:
            return None
        given = len(NUMBER.findall(english)) + len(_NUMBER_WORD.findall(english))
        if given and self._is_draft:
            return None
        known = digit_strings(english) | digit_strings(self._around)
        grouped = regex.sub(r"(?<=\d)(?:\s(?=\d{3}\b)|\s?h\s?(?=\d))", ",", self.text)
        written = NUMBER.findall(grouped)
        new = [one for one in written if regex.sub(r"\D", "", one).lstrip("0") not in known]
        # "1" may stand for "a", and a draft's "2" for "a couple".
        new = [one for one in new if len(one) > 1 or not (self._is_draft or one == "1")]
        return str(new[0]) if new and len(written) > given else None

    def _changed_times(self) -> Iterator[Fault]:
        for time in _MORNING.finditer(self._source.text):
            hour = int(time[1])
            is_kept = regex.search(rf"(?<![\d:.,])0?{hour}(?!\d|[\d:. ]*p\.? ?m\b)", self.text)
            afternoon = rf"{_CLOCK_HOUR.format(hour + 12)}|\b{hour}[\d:. ]*p\.? ?m\b"
            if not is_kept and regex.search(afternoon, self.text):
                reason = "the translation moves this time to after noon"
                yield Fault("time", Span(*time.span()), reason)

    def _lost_signs(self) -> Iterator[Fault]:
        english, text = self._source.text, self.text
        numbers = [(one, _SIGNS[_sign_of(one[0])]) for one in _SIGNED_NUMBER.finditer(english)]
        numbers += [(one, _MINUS) for one in _NEGATIVE.finditer(english)]
        for number, sign in numbers:
            # Without its digits it is reworded, as in "half", or is told of as an omission.
            is_written = regex.sub(r"\D", "", number[0]).lstrip("0") in digit_strings(text)
            if is_written and not regex.search(sign, text, regex.IGNORECASE):
                yield Fault("omission", Span(*number.span()), "the translation lacks this sign")
        for opener, closer in () if self._is_draft else ("()", "[]"):
            is_even = english.count(opener) == english.count(closer)
            if is_even and text.count(opener) != text.count(closer) and opener in english:
                span = Span(english.index(opener), english.rindex(closer) + 1)
                yield Fault("omission", span, "the translation lacks a bracket of this")

    def _swapped_arguments(self) -> Iterator[Fault]:
        """printf fills "%s" and "%d" in their order, wherever a translation has moved them."""
        if "%" in self.text:
            wanted, written = (
                [one for one in regex.finditer(PLACEHOLDER, text) if _ARGUMENT.fullmatch(one[0])]
                for text in (self._source.text, self.text)
            )
            ours, theirs = ([one[0] for one in side] for side in (wanted, written))
            if ours != theirs and sorted(ours) == sorted(theirs):
                span = Span(wanted[0].start(), wanted[-1].end())
                yield Fault("placeholder", span, "the translation swaps these placeholders")


def runs_on(english: str, translation: str) -> bool:
    return len(translation) > _LENGTH_RATIOS[1] * len(english) + _LENGTH_SLACK


def has_likely_length(english: str, translation: str) -> bool:
    too_short = len(translation) < _LENGTH_RATIOS[0] * (len(english) - _LENGTH_SLACK)
    return not too_short and not runs_on(english, translation)


def _sign_of(number: str) -> str:
    return number[0] if number[0] in _SIGNS else number[-1]


def soundest(examined: Sequence[Guards]) -> list[int]:
    """The places of those translations that yield to no other."""
    return [
        place
        for place, one in enumerate(examined)
        if not any(one.yields_to(other) for other in examined if other is not one)
    ]
