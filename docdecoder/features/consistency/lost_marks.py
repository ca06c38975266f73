"""Where a quotation's missing mark belongs, by the English and its links to the translation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex

from docdecoder.analysis.words import plain_sentence
from docdecoder.languages.quotations import Quotation
from docdecoder.languages.registry import load_aligner

# The unit is one word on the wrong side of the mark. Tuned on marks cut from human translations.
_AT_PUNCTUATION, _AT_EDGE, _LENGTH_WEIGHT, _CLEAR_LEAD = 1.0, 0.5, 1.0, 0.15
_CLAUSE = 40  # characters; a shorter quotation may end anywhere, whatever follows it in English
_TRAILING = regex.compile(r"[)\]]*(?:\s?[%€])?(?:\s?[!?](?=,))?")
_FINAL_STOP = regex.compile(r"\s?[.!?…]+")
_STARTS_SENTENCE = regex.compile(r"(?<=^\W*|:\s*)")
_BESIDE_A_MARK = regex.compile(r"""[\s.,!?…]*["“”„«»'](?!\w)|(?<=["“„«»'][\s¿¡]*)""")


class Place(NamedTuple):
    sentence: int
    offset: int
    is_clear: bool


@dataclass
class MarkPlacer:
    sources: Sequence[str]
    texts: Sequence[str]
    language: str
    quotes_stops: bool  # the document has a quoted sentence's full stop inside the marks

    def place(self, lone: Quotation, english: Sequence[Quotation]) -> Place | None:
        """Going by the likeliest of some whole English quotations.

        None if a mark is there already, for then the lone one is more likely one too many.
        """
        cuts = sorted((cut for one in english for cut in self._cuts(lone, one)), reverse=True)
        if not cuts or _BESIDE_A_MARK.match(self.texts[cuts[0][1]], cuts[0][2]):
            return None
        (score, sentence, offset), *others = cuts
        rivals = (other for other, *place in others if place != [sentence, offset])
        is_clear = score - next(rivals, -math.inf) >= _CLEAR_LEAD
        text = self.texts[sentence]  # a lone single mark may be the partner
        return Place(sentence, offset, is_clear and text.count("‚") in (0, text.count("‘")))

    def _cuts(self, lone: Quotation, english: Quotation) -> Iterator[tuple[float, int, int]]:
        """Each place for the mark, scored by how like the English it makes the quotation."""
        mark, closes = lone.first, lone.closer is None
        model = english.marks[closes][1]
        number = model.sentence
        source, target = plain_sentence(self.sources[number]), plain_sentence(self.texts[number])
        is_word = np.array([word.form[0].isalnum() for word in source.words])
        is_quoted = np.array([english.is_around((number, word.start)) for word in source.words])
        links = load_aligner(self.language).link_probabilities(source, target)
        gains = np.where(is_quoted, 1, -1) * is_word @ links
        wanted = np.array([len(word.form) for word in source.words]) @ (is_quoted & is_word) + 1
        growth = len(target.text) / len(source.text)
        breaks = _breaks(source.text, model.start if closes else model.end, closes=closes)
        bonuses = breaks * (_AT_PUNCTUATION, _AT_EDGE) * min(1, wanted / _CLAUSE)
        total, length = 0.0, 0
        for word, gain in list(zip(target.words, gains, strict=True))[:: 1 if closes else -1]:
            is_inside = number != mark.sentence or (word.start >= mark.end) == closes
            if is_inside and word.form[0].isalnum():
                total, length = total + gain, length + len(word.form)
                at = word.end if closes else word.start
                if not regex.compile(r"(?<=\w)[-'’]?\w|(?<=\w-)").match(target.text, at):
                    bonus = bonuses @ _breaks(target.text, at, closes=closes)
                    misfit = _LENGTH_WEIGHT * abs(math.log(length / growth / wanted))
                    yield total + bonus - misfit, number, self._with_signs(lone, english, at)

    def _with_signs(self, lone: Quotation, english: Quotation, at: int) -> int:
        """A quoted sentence takes its own stop along, and a quoted phrase only a question mark."""
        opener, closer = (mark for _, mark in english.marks)
        if lone.opener is None:
            return len(self.texts[opener.sentence][:at].rstrip("¿¡([#@$"))
        text, inner = self.texts[closer.sentence], self.sources[closer.sentence][: closer.start]
        at = _TRAILING.match(text, at).end()
        is_whole = lone.opener.sentence != closer.sentence
        is_whole |= bool(_STARTS_SENTENCE.match(text, lone.opener.start))
        is_quoted = inner.endswith(tuple("!?…" + "." * (is_whole and self.quotes_stops)))
        return stop.end() if (stop := _FINAL_STOP.match(text, at)) and is_quoted else at


def _breaks(text: str, at: int, *, closes: bool) -> np.ndarray:
    """Whether punctuation lies outside a mark at this place, and whether the sentence's edge."""
    beyond = text[len(text[:at].rstrip(".,!?…")) :] if closes else text[:at][::-1]
    is_edge = not any(map(str.isalnum, beyond))
    return np.array([is_edge or bool(regex.match(r"\W*[.,;:!?…—–]", beyond)), is_edge], float)
