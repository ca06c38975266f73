"""The ways in which a draft varies one term, and the signals that say whether it means to.

People vary ordinary words on purpose. The weights tell that from what translators mark as an
inconsistency; `models/consistency.md` says how they are learnt.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

from docdecoder.analysis.english.lexicon import animacy
from docdecoder.core.logistic import sigmoid
from docdecoder.features.consistency.uses import Places, Use, find_uses, is_abbreviation, stem
from docdecoder.features.consistency.weights import Signals, weigh
from docdecoder.features.context import FeatureContext, Translations
from docdecoder.languages.registry import load_aligner

_SUREST = 0.5  # by default each variation is at most suggested
_CENTRAL = 0.25  # uses for each sentence, from which a term is what its text is about
_RAREST = 1e-7  # the share of a corpus that a word counts as, if it was never seen
_ENGLISH_ONLY = 10  # times as frequent in English as in the target language
_NOUNS = ("NOUN", "PROPN", "X")
_KINDS_OF_TERM = ("several words", "abbreviation", "capitals", "left in English")
_DEFINITION = regex.compile(
    r"""\((?:the |hereinafter )*["“]?([\w -]{2,40})["”]?\)"""
    r"""|["“]([\w -]{2,40})["”] (?:shall mean|means|refers)"""
)


class Variation(NamedTuple):
    """A term's places with one rendering, and those with its commonest."""

    strays: list[Use]
    usual: list[Use]
    # Empty for what people hardly vary: a spelling, an abbreviation, a defined or central term.
    signals: Signals
    is_tie: bool = False  # either wording may be the wrong one

    @property
    def probability(self) -> float:
        return min(_SUREST, sigmoid(weigh("variants", self.signals))) if self.signals else _SUREST


class TermVariations:
    """Those of one term."""

    def __init__(
        self, context: FeatureContext, translations: Translations, places: Places, literal: float
    ) -> None:
        """`literal` is the draft's `literalness`."""
        self._context, self._places, self._literal = context, places, literal
        uses = find_uses(context, translations, places)
        self._typed = {use for use in uses if translations.is_typed(use.place)}
        self.wordings = self._grouped(uses, lambda use: use.letters)
        self.found = [*self._other_wordings(), *self._spellings()] if len(uses) > 1 else []

    def _grouped(self, uses: Sequence[Use], key: Callable[[Use], Hashable]) -> list[list[Use]]:
        """First the group that the user has typed, or else the largest."""
        groups = defaultdict(list)
        for use in uses:
            groups[key(use)].append(use)
        return sorted(groups.values(), key=lambda own: (self._typed.isdisjoint(own), -len(own)))

    def _variation(self, strays: list[Use], usual: list[Use], signals: Signals) -> Variation:
        is_tie = len(strays) == len(usual) and self._typed.isdisjoint(usual)
        return Variation(strays, usual, signals, is_tie)

    def _other_wordings(self) -> Iterator[Variation]:
        usual, *others = self.wordings
        for own in others:
            strays = [one for one in own if not _is_mislinked(one, usual[0])]
            if not strays or all(_is_mislinked(one, strays[0]) for one in usual):
                continue
            stray, model = strays[0], nearest(strays[0], usual)
            shorter, longer = sorted((stray.letters, model.letters), key=len)
            classes = {
                "NOUN" if one.head.upos in _NOUNS else one.head.upos for one in (stray, model)
            }
            if shorter in longer or (len(classes) > 1 and not (stray.is_copy or model.is_copy)):
                continue  # translators shorten a term, and recast a sentence
            is_defined = model.english.removesuffix("s") in self._context.once(_defined_terms)
            is_initials = all(one.rendering.text.rstrip("s").isupper() for one in (stray, model))
            signals = self._signals(strays, usual)
            is_central = len(usual) > max(1, _CENTRAL * len(self._context.sentences))
            is_central &= len(stray.parts) > 1
            if is_defined or is_initials or is_central or self._typed.intersection(usual):
                yield self._variation(strays, usual, {})
            elif any(map(signals.get, _KINDS_OF_TERM)):
                yield self._variation(strays, usual, signals)

    def _spellings(self) -> Iterator[Variation]:
        """Of a compound or a phrase. One word's capital may have a meaning: la cour, la Cour."""
        spelt = [use for use in self.wordings[0] if _spelling(use)]
        if len(spelt) > 2 or len(spelt) > _CENTRAL * len(self._context.sentences):
            for alike in self._grouped(spelt, lambda use: regex.sub(r"\P{Lu}", "", use.english)):
                usual, *others = self._grouped(alike, _spelling)
                for strays in others:
                    texts = (one.rendering.text for one in (usual[0], *strays))
                    if any(regex.search(r"\w[- ]\w", text) for text in texts):
                        yield self._variation(strays, usual, {})

    def _signals(self, strays: Sequence[Use], usual: Sequence[Use]) -> Signals:
        context, stray, model = self._context, strays[0], nearest(strays[0], usual)
        head, aligner = context.word(stray.place), load_aligner(context.language)
        english, abroad = (
            float(aligner.frequencies([head], one)[0]) for one in ("source", "target")
        )
        english += _RAREST
        titled = (
            context.word(one.place).form.istitle() for one in (stray, model) if one.place.word
        )
        modifiers = context.sentences[stray.place.sentence].children(stray.place.word, "compound")
        company = _company(context, stray)
        return {
            "bias": 1,
            "several words": len(stray.parts) > 1,
            "abbreviation": is_abbreviation(head),
            "capitals": sum(titled),
            "left in English": stray.is_copy != model.is_copy and abroad < english / _ENGLISH_ONLY,
            "person": animacy(head.lemma.lower()) == "person",
            "part of a compound": bool(modifiers) and len(stray.parts) == 1,
            "same company": any(company & _company(context, one) for one in usual),
            "in the title": self._places[0][0].sentence == 0,
            "density": math.log(len(self._places) / len(context.sentences)) + 2,
            "rare": -math.log10(english) - 4,
            "link": min(max(one.rendering.probability for one in own) for own in (strays, usual)),
            "strays": math.log(len(strays)),
            "usual": math.log(len(usual)),
            "rivals": math.log(len(self.wordings) - 1),
            "literal": 10 * (self._literal - 0.7),
        }


def literalness(context: FeatureContext, translations: Translations) -> float:
    """How sure an English word's best link is, on average. A free translator varies on purpose."""
    drafted = [at for at, unit in enumerate(context.units) if unit.is_drafted]
    best = [
        row.max(initial=0)
        for at in drafted
        for word, row in zip(
            context.sentences[at].words, translations.link_probabilities(at), strict=True
        )
        if word.form.isalpha()
    ]
    return float(np.mean(best or 0))


def nearest(use: Use, others: Sequence[Use]) -> Use:
    return min(others, key=lambda other: abs(other.place.sentence - use.place.sentence))


def _defined_terms(context: FeatureContext) -> set[str]:
    found = (one for sentence in context.sentences for one in _DEFINITION.finditer(sentence.text))
    return {(one[1] or one[2]).removesuffix("s") for one in found}


def _spelling(use: Use) -> Hashable:
    """Its capitals and hyphens. None where a sentence's start accounts for a capital."""
    before = use.rendering.sentence.text[: use.rendering.span.start].rstrip()
    if not before[-1:].isalnum() and not before.endswith((",", "'", "’")):
        return None
    words = [part for word in use.words for part in word.split("-") if part]
    return tuple(word[0].isupper() for word in words), "-" in use.rendering.text.strip("-")


def _is_mislinked(use: Use, other: Use) -> bool:
    """Whether its sentence has the other's words after all, in any order."""
    own = {stem(word.form).lower() for word in use.rendering.sentence.words}
    return all(word.lower() in own for word in other.words)


def _company(context: FeatureContext, use: Use) -> set[str]:
    """The English content words beside a term and above it, which fix its sense."""
    words = context.sentences[use.place.sentence].words
    near = (use.parts[0] - 1, use.parts[-1] + 1, words[use.place.word].head)
    found = (words[at] for at in near if 0 <= at < len(words))
    return {one.lemma.lower() for one in found if one.upos in (*_NOUNS, "ADJ", "VERB")}
