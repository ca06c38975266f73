"""The places where a translation addresses somebody, each with who says it to whom."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from docdecoder.analysis.coref.resolvers import Resolver
from docdecoder.analysis.speech.exchanges import Exchange
from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.core.document import Span
from docdecoder.core.formality import Register
from docdecoder.features.address.cues import Source
from docdecoder.languages.address.wording import Use
from docdecoder.languages.forms import Edit
from docdecoder.languages.registry import load_address

_LEAST_CERTAINTY = 0.5  # of a use that is changed

Uses = Sequence[tuple[int, Use]]  # each with the English word that it stands for, or stands near


class Site(NamedTuple):
    """A sentence's uses of one register, from one speaker to one listener."""

    word: WordRef
    sentence: Sentence  # the translation
    exchange: Exchange
    register: Register
    uses: Sequence[Use]
    is_general: bool  # its "you" may be anybody

    @property
    def edits(self) -> list[Edit]:
        """To the other register. There are none unless the whole sentence can be changed."""
        sure = (use for use in self.uses if use.certainty >= _LEAST_CERTAINTY)
        edits = [(self.exchange.is_to_woman and use.feminine_edit) or use.edit for use in sure]
        return [] if self.stuck else [edit for edit in edits if edit]

    @property
    def stuck(self) -> tuple[Span, ...]:
        """The words whose other form is not known."""
        words = (self.sentence.words[use.word] for use in self.uses if use.edit is None)
        return tuple(Span(word.start, word.end) for word in words)

    @property
    def certainty(self) -> float:
        """That the words address anybody."""
        return max(use.certainty for use in self.uses)

    @property
    def wording(self) -> str:
        """Words that show the register, to quote."""
        return quote(max(self.uses, key=lambda one: one.certainty), self.sentence)


def quote(use: Use, sentence: Sentence) -> str:
    if not use.edit:
        return sentence.words[use.word].form
    whole = sentence.text[use.edit[0].start : use.edit[-1].end].strip()
    is_short = len(whole.split()) <= len(use.edit) + 1
    return whole if is_short else sentence.text[use.edit[0].start : use.edit[0].end]


class SiteFinder:
    def __init__(self, resolver: Resolver, language: str) -> None:
        self._resolver, self._language = resolver, language
        text = resolver.discourse.text
        self.sources = list(map(Source, text.sentences, text.trees))

    def uses(self, number: int, translation: Sentence, links: np.ndarray) -> Uses:
        """`links` is [source word, target word]."""
        source = self.sources[number]
        words = source.words or list(range(len(links)))

        def nearness(use: Use, word: int) -> tuple[float, float]:
            distance = abs(word / links.shape[0] - use.word / links.shape[1])
            return round(links[word, use.word], 1), -distance

        found = load_address(self._language)(translation, source.english(links))
        return [(max(words, key=partial(nearness, use)), use) for use in found]

    def sites(self, number: int, translation: Sentence, uses: Uses) -> list[Site]:
        groups = defaultdict(list)
        for word, use in uses:
            exchange = self._resolver.exchange(WordRef(number, word))
            groups[exchange.pair, use.register].append((word, use, exchange))
        sites = []
        for (_, register), group in groups.items():
            words, found, (exchange, *_) = zip(*group, strict=True)
            is_general = all(map(self.sources[number].is_general, words))
            place = WordRef(number, words[0])
            sites.append(Site(place, translation, exchange, register, found, is_general))
        return sites

    def plurals(self) -> list[int]:
        """The sentences that are plainly said to several listeners."""
        return [at for at, one in enumerate(self.sources) if one.is_plural and one.words]

    def crowds(self) -> set[Hashable]:
        """The pairs in which the listener is somewhere several."""
        places = (WordRef(at, self.sources[at].words[0]) for at in self.plurals())
        return {self._resolver.exchange(place).pair for place in places}
