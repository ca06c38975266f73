"""Another package's feature, wrapped so that whatever goes wrong in it is laid at its door."""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.core.document import apply_replacements
from docdecoder.core.errors import describe_error
from docdecoder.features.context import Feature, FeatureContext, Wish
from docdecoder.features.factors import (
    Factor,
    GroupFactor,
    PairFactor,
    SentenceFactor,
    WordFactor,
    words_of,
)
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit, Replacement

_FACTORS = (WordFactor, PairFactor, GroupFactor, SentenceFactor)


class PluginError(Exception):
    """No DocdecoderError, since it costs one document and not the whole job."""


@dataclass(frozen=True)
class Plugin:
    feature: Feature
    origin: str  # its entry point

    def guarded(self) -> Feature:
        own = self.feature
        return replace(
            own,
            is_plugin=True,
            factors=self._guard(
                lambda context: [self._factor(context, one) for one in own.factors(context)]
            ),
            wishes=self._guard(
                lambda context, now: [self._wish(context, one) for one in own.wishes(context, now)]
            ),
            warnings=self._guard(lambda *both: list(map(str, own.warnings(*both)))),
        )

    def _guard(self, function: Callable[..., Any], check: Callable[..., Any] | None = None) -> Any:
        """`check` gets the result, then the arguments."""

        def call(*arguments: Any) -> Any:
            try:
                result = function(*arguments)
                return check(result, *arguments) if check else result
            except Exception as error:
                name = f"the plug-in '{self.feature.name}' ({self.origin})"
                raise PluginError(f"{name} failed with {describe_error(error)}") from error

        return call

    def _factor(self, context: FeatureContext, factor: Factor) -> Factor:
        if not isinstance(factor, _FACTORS):
            raise TypeError(f"factors() gave {factor!r}, which is no factor")
        _check_places(context, words_of(factor))
        if isinstance(factor, GroupFactor):
            factor = replace(factor, label=self._guard(factor.label, _hashable))
        return replace(factor, score=self._guard(factor.score, _finite))

    def _wish(self, context: FeatureContext, wish: Wish) -> Wish:
        if not isinstance(wish, Wish):
            raise TypeError(f"wishes() gave {wish!r}, which is no Wish")
        _check_places(context, [wish.word])
        wish = replace(wish, edit=wish.edit and self._guard(wish.edit, _edit))
        if wish.probability is None:
            return wish
        if not 0 <= wish.probability <= 1:
            raise ValueError(f"a probability lies between 0 and 1, not at {wish.probability}")
        name = self.feature.name
        wish = replace(wish, reason=wish.reason or f"the {name} feature prefers {{word}}")
        return Repair(**vars(wish), kind=name, judged="not")


def _check_places(context: FeatureContext, places: Iterable[WordRef]) -> None:
    for place in places:
        context.word(place)
        if min(place) < 0:
            raise IndexError(f"{place} is not in the document")


def _hashable(label: Hashable, *_: object) -> Hashable:
    hash(label)
    return label


def _finite(score: float, *_: object) -> float:
    if not math.isfinite(score):
        raise ValueError(f"a score must be finite, not {score}")
    return score


def _edit(given: Iterable[Replacement] | None, _: object, sentence: Sentence, __: int) -> Edit:
    edit = tuple(sorted(Replacement(*one) for one in given or ()))
    bounds = [0, *(bound for start, end, _ in edit for bound in (start, end)), len(sentence.text)]
    if bounds != sorted(bounds):
        raise ValueError(f"the replacements {edit} overlap, or leave the sentence")
    apply_replacements(sentence.text, edit)  # fails here for what is no text
    return edit
