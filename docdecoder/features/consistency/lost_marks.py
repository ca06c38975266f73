"""Where a quotation's missing mark belongs, by the English, the word links and the parse.

Each place between two words is scored as the end of each English quotation that it may stand for,
and as the end of one that the translator added. A softmax makes probabilities of the scores.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
import regex

from docdecoder.analysis.syntax import Sentence, Word
from docdecoder.features.consistency.weights import Signals, weigh
from docdecoder.features.context import FeatureContext, Translations
from docdecoder.languages.quotations import Quotation

_TRAILING = regex.compile(r"[)\]]*(?:\s?[%€])?(?:\s?[!?](?=,))?")
_FINAL_STOP = regex.compile(r"\s?[.!?…]+")
_STARTS_SENTENCE = regex.compile(r"(?<=^\W*|:\s*)")
_INSIDE_A_WORD = regex.compile(r"(?<=\w)['’‘]?\w")
_LEADING = ("ADP", "DET", "CCONJ", "SCONJ")  # they belong to what follows them
_VERBS = ("VERB", "AUX")
_NO_WORD = Word("", 0, 0, upos="")


class Cut(NamedTuple):
    sentence: int
    offset: int
    signals: Signals


class Place(NamedTuple):
    sentence: int
    offset: int
    probability: float


class _Edge(NamedTuple):
    """The words on the two sides of a mark, and the signs between them."""

    inner: Word
    outer: Word
    signs: str

    @classmethod
    def at(cls, sentence: Sentence, offset: int, *, closes: bool) -> "_Edge":
        words = [word for word in sentence.words if _is_word(word)]
        left = next((word for word in words[::-1] if word.start < offset), _NO_WORD)
        right = next((word for word in words if word.end > offset), _NO_WORD)
        signs = sentence.text[left.end : right.start if right.form else None]
        return cls(left, right, signs) if closes else cls(right, left, signs)

    @property
    def is_break(self) -> bool:
        return not self.outer.form or bool(regex.search(r"[.,;:!?…—–]", self.signs))


@dataclass
class MarkPlacer:
    context: FeatureContext
    translations: Translations
    quotations: Sequence[Quotation]  # the translation's
    quotes_stops: bool = True  # the document has a quoted sentence's full stop inside the marks

    def place(self, lone: Quotation, english: Sequence[Quotation]) -> Place | None:
        """`english` has the whole quotations that the lone mark may belong to."""
        cuts = list(self.cuts(lone, english))
        if not cuts:
            return None
        scores = np.array([weigh("lost marks", cut.signals) for cut in cuts])
        places: dict[tuple[int, int], float] = defaultdict(float)
        for cut, chance in zip(cuts, np.exp(scores - np.logaddexp.reduce(scores)), strict=True):
            places[cut.sentence, cut.offset] += float(chance)
        best = max(places, key=places.__getitem__)
        return Place(best[0], self._with_signs(lone, english, *best), places[best])

    def cuts(self, lone: Quotation, english: Sequence[Quotation]) -> Iterator[Cut]:
        closes, own = lone.closer is None, lone.first.sentence
        for one in english:
            for cut in self._cuts(lone, one, one.marks[closes][1].sentence):
                cut.signals["other depth"] = one.depth != lone.depth
                yield cut
        units = self.context.units
        paragraph = [at for at, unit in enumerate(units) if unit.segment == units[own].segment]
        for number in {own, paragraph[-1 if closes else 0]}:
            for cut in self._cuts(lone, None, number):
                cut.signals["added, though called for"] = self.is_called_for(lone, english)
                yield cut

    def is_called_for(self, lone: Quotation, english: Sequence[Quotation]) -> bool:
        """Whether the English has a quotation that no whole one of the translation stands for."""
        ((side, mark),) = lone.marks
        marks = (one.marks[side][1] for one in self.quotations if one.is_whole)
        return len(english) > sum(one.sentence == mark.sentence for one in marks)

    def _cuts(self, lone: Quotation, english: Quotation | None, number: int) -> Iterator[Cut]:
        mark, closes = lone.first, lone.closer is None
        target, inside = self.translations.sentence(number), []
        for at, word in list(enumerate(target.words))[:: 1 if closes else -1]:
            if _is_word(word) and (((number, word.start) >= mark[:2]) == closes):
                inside.append(at)
                offset = self._beyond_marks(lone, number, word.end if closes else word.start)
                if offset is not None and not _INSIDE_A_WORD.match(target.text, offset):
                    edge = _Edge.at(target, offset, closes=closes)
                    signals = self._of_translation(lone, number, inside, edge)
                    if english:
                        signals |= self._of_english(english, number, inside, edge, closes=closes)
                    else:
                        signals |= self._of_addition(lone, number, inside, edge)
                    yield Cut(number, offset, signals)

    def _beyond_marks(self, lone: Quotation, number: int, offset: int) -> int | None:
        """Outside an inner quotation that ends there. None if the place is deep inside one."""
        text = self.translations.text(number)
        for one in self.quotations[::-1]:
            if one.is_around((number, offset)) and not one.is_around(lone.first[:2]):
                end = one.marks[lone.closer is None][1]
                beyond = end.start if lone.closer else end.end
                between = text[min(offset, beyond) : max(offset, beyond)]
                if end.sentence != number or any(map(str.isalnum, between)):
                    return None
                offset = beyond
        return offset

    def _of_translation(
        self, lone: Quotation, number: int, inside: Sequence[int], edge: _Edge
    ) -> Signals:
        target, closes = self.translations.sentence(number), lone.closer is None
        words, (left, right) = target.words, edge[:2] if closes else edge[1::-1]
        first, last = min(inside), max(inside)
        text = target.text[words[first].start : words[last].end]
        low, high = sorted([lone.first[:2], (number, edge.inner.start)])
        enclosed = (one for one in self.quotations if low < one.first[:2] <= high)
        heads = {words[at].head for at in inside}
        return {
            "break": edge.is_break,
            "sentence's edge": not edge.outer.form,
            "colon": ":" in edge.signs and not closes,
            "hyphen": edge.signs == "-",
            "after a leading word": left.upos in _LEADING and not edge.is_break and closes,
            "closes before a link": right.upos in _LEADING and closes,
            "opens after a link": left.upos in ("ADP", "SCONJ") and not closes,
            "opens with a capital": right.form[:1].isupper() and not closes and bool(left.form),
            "heads outside": math.log(1 + sum(not first <= at <= last for at in heads)),
            "cuts a phrase": edge.outer.head in inside and not edge.is_break,
            "open bracket": text.count("(") != text.count(")"),
            "quotations inside": sum(one is not lone and not one.is_single for one in enclosed),
        }

    def _of_english(
        self, english: Quotation, number: int, inside: Sequence[int], edge: _Edge, *, closes: bool
    ) -> Signals:
        source, target = self.context.sentences[number], self.translations.sentence(number)
        model = english.marks[closes][1]
        own = _Edge.at(source, model.start if closes else model.end, closes=closes)
        is_word = np.array(list(map(_is_word, source.words)))
        is_quoted = is_word & [english.is_around((number, word.start)) for word in source.words]
        links = self.translations.link_probabilities(number)
        quoted, unquoted = is_quoted @ links, (is_word & ~is_quoted) @ links
        spoken = list(compress(source.words, is_quoted))
        wanted = 1 + sum(len(word.form) for word in spoken)
        has_verb = any(word.upos in _VERBS and word.deprel != "amod" for word in spoken)
        is_verb = np.array([word.upos in _VERBS for word in target.words])
        outer = target.words.index(edge.outer) if edge.outer.form else 0
        length = sum(len(target.words[at].form) for at in inside)
        growth = len(target.text) / len(source.text)
        return {
            "unquoted words inside": math.log1p(unquoted[inside].sum()),
            "quoted words outside": math.log1p(np.delete(quoted, inside).sum()),
            "misfit": abs(math.log(length / growth / wanted)),
            "inner word quoted": float(quoted[inside[-1]]),
            "outer word unquoted": float(unquoted[outer]) if edge.outer.form else 0.0,
            "verb added": bool(is_verb[inside].any()) and not has_verb,
            "same class": own.inner.upos == edge.inner.upos,
            "both break": (own.is_break and edge.is_break) * math.log(wanted),
            "both at the edge": (not own.outer.form and not edge.outer.form) * math.log(wanted),
            "only ours at the edge": bool(own.outer.form) and not edge.outer.form,
        }

    def _of_addition(
        self, lone: Quotation, number: int, inside: Sequence[int], edge: _Edge
    ) -> Signals:
        """Translators put marks around titles and around words that they leave in English."""
        english = {word.form.lower() for word in self.context.sentences[number].words}
        is_copied = [word.form.lower() in english for word in edge[:2]]
        mark, text = lone.first, self.translations.sentence(lone.first.sentence)
        own = _Edge.at(text, mark.start, closes=lone.opener is None)
        is_clause = own.is_break and edge.is_break
        return {
            "added": 1,
            "added words": math.log(len(inside)) * (not is_clause),
            "added clause": is_clause,
            "added sentences": number != mark.sentence,
            "added verb": edge.inner.upos in _VERBS and not edge.is_break,
            "ends a copy": is_copied == [True, False],
            "cuts a copy": all(is_copied),
        }

    def _with_signs(
        self, lone: Quotation, english: Sequence[Quotation], number: int, at: int
    ) -> int:
        """A quoted sentence takes its own stop along, and a quoted phrase only a question mark."""
        text = self.translations.text(number)
        if lone.opener is None:
            return len(text[:at].rstrip("¿¡([#@$"))
        at = _TRAILING.match(text, at).end()
        is_whole = lone.opener.sentence != number or _STARTS_SENTENCE.match(text, lone.opener.start)
        stops = tuple("!?…" + "." * bool(is_whole and self.quotes_stops))
        source = self.context.sentences[number].text
        closers = (one.closer for one in english if one.closer and one.closer.sentence == number)
        ends = [source[: closer.start] for closer in closers] or [source] * bool(is_whole)
        is_quoted = any(one.endswith(stops) for one in ends)
        return stop.end() if (stop := _FINAL_STOP.match(text, at)) and is_quoted else at


def _is_word(word: Word) -> bool:
    return any(map(str.isalnum, word.form))
