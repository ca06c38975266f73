"""What shows that a text is no translation of its source, beside what it drops of `Source`.

A model's hypotheses and a person's draft go through the same guards. A draft gets more latitude,
since a person rewords more freely, and a model can simply be asked again.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

import regex

from docdecoder.analysis.alignment.aligner import Aligner
from docdecoder.analysis.alignment.coverage import Coverage, measure_coverage
from docdecoder.analysis.syntax import Word
from docdecoder.analysis.words import plain_sentence
from docdecoder.core.document import Span
from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.registry import load_aligner
from docdecoder.seeds.numbers import NumberCheck
from docdecoder.seeds.source import PLACEHOLDER, Source
from docdecoder.seeds.units import UNTRANSLATED, Fault

# Each is passed by about 1 in 1,000 sentences of human translations in the development sets.
_UNRELATED, _CLAUSE_LOST = 10.0, 16.0
# Past these a model is asked again, and the new answer has to cover clearly more.
_MAY_BE_UNRELATED, _MAY_BE_LOST, _CLEARLY_BETTER = -1.5, 5.5, 5.0

# A translation's length in characters, against its source's. Outside these bounds the model has
# dropped a clause or is repeating itself. Short sentences vary too much to tell.
_LENGTH_RATIOS = (0.6, 2.2)
_LENGTH_SLACK = 20

_FREQUENT, _LIKELY_PARTNER = 1e-3, 10.0  # a share of a corpus's words; an affinity
_MOVED = 0.4  # the share of a part's words that other sentences must translate
_ENGLISH_ONLY = 10  # times as frequent in English as in the target language
_QUOTED = regex.compile(r"""["“„«'‘(][^"“”„«»()]{1,200}["”“»'’)]""")
_ARGUMENT = regex.compile(r"%[^($%{]*[a-z@]")  # one that is taken in its turn


class Guards:
    """One translation of a sentence, examined."""

    def __init__(
        self,
        source: Source,
        text: str,
        language: str,
        *,
        is_draft: bool = False,
        around: tuple[str, str] = ("", ""),
    ) -> None:
        """`around` has the English and the translation of its neighbours in its paragraph."""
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
        mismatch, _, gap, missing = self.coverage
        if mismatch > _UNRELATED and gap <= _CLAUSE_LOST and not self._is_elsewhere(whole):
            return (Fault("unrelated", whole, "the translation has little to do with this"),)
        found = [*self._number_faults(), *self._lost_brackets(), *self._swapped_arguments()]
        if gap > _CLAUSE_LOST and not self._is_elsewhere(missing):
            found.append(Fault("omission", missing, "the translation seems to lack this part"))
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

    def _is_elsewhere(self, span: Span) -> bool:
        """Translators join, split and reorder the sentences of a paragraph."""
        english = self._source.text[slice(*span)]
        return _moved_share(load_aligner(self._language), english, *self._around) >= _MOVED

    def _number_faults(self) -> Iterator[Fault]:
        check = NumberCheck(self._source.text, self.text, self._language, is_draft=self._is_draft)
        for span in check.moved_times():
            yield Fault("time", span, "the translation moves this time to after noon")
        for span in check.lost_signs():
            yield Fault("omission", span, "the translation lacks this sign")
        if number := check.added(self._around[0]):
            yield Fault("addition", self._source.span, f"the translation adds the number {number}")

    def _lost_brackets(self) -> Iterator[Fault]:
        english, text = self._source.text, self.text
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


def _moved_share(aligner: Aligner, part: str, english: str, translation: str) -> float:
    """The share of a part's rarer words with a partner that no word of `english` accounts for."""
    own, others, targets = (plain_sentence(text).words for text in (part, english, translation))
    is_rare = aligner.frequencies(own, "source") < _FREQUENT
    is_rare &= [word.form.isalpha() for word in own]
    rivals = aligner.affinities(others, targets).max(axis=0, initial=_LIKELY_PARTNER)
    is_covered = (aligner.affinities(own, targets) > rivals).any(axis=1)
    return float(is_covered[is_rare].sum() / max(is_rare.sum(), 1))


def runs_on(english: str, translation: str) -> bool:
    return len(translation) > _LENGTH_RATIOS[1] * len(english) + _LENGTH_SLACK


def has_likely_length(english: str, translation: str) -> bool:
    too_short = len(translation) < _LENGTH_RATIOS[0] * (len(english) - _LENGTH_SLACK)
    return not too_short and not runs_on(english, translation)


def soundest(examined: Sequence[Guards]) -> list[int]:
    """The places of those translations that yield to no other."""
    return [
        place
        for place, one in enumerate(examined)
        if not any(one.yields_to(other) for other in examined if other is not one)
    ]
