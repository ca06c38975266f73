"""The `variants` feature: suggestions for a term that a draft renders or spells in two ways."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache, partial

from docdecoder.analysis.english.lexicon import animacy
from docdecoder.features.consistency.uses import Places, Use, is_abbreviation, repeated_terms
from docdecoder.features.consistency.variations import (
    TermVariations,
    Variation,
    literalness,
    nearest,
)
from docdecoder.features.context import Feature, FeatureContext, Translations
from docdecoder.features.renderings import Rendering
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit, Replacement, number_of
from docdecoder.languages.registry import load_morphology

LEAST_PROBABILITY = 0.25


class VariantReader:
    """A term is read again only when a sentence with it has changed."""

    def __init__(self, context: FeatureContext) -> None:
        self._context = context
        self._terms = repeated_terms(context)
        self._read: dict[tuple[int, tuple[str, ...]], TermVariations] = {}
        self._literal: float | None = None
        self.edit = cache(partial(_edit, context))

    def variations(self, translations: Translations) -> Iterator[Variation]:
        if self._terms and self._literal is None:
            self._literal = literalness(self._context, translations)
        texts = list(map(translations.text, range(len(self._context.sentences))))
        parties = []
        for number, places in enumerate(self._terms):
            key = number, tuple(texts[place.sentence] for place, _ in places)
            if key not in self._read:
                literal = self._literal or 0.0
                self._read[key] = TermVariations(self._context, translations, places, literal)
            yield from self._read[key].found
            if self._read[key].wordings and self._is_party(places):
                parties.append(self._read[key].wordings)
        yield from _confused_parties(parties)

    def _is_party(self, places: Places) -> bool:
        head, parts = places[0]
        word = self._context.word(head)
        return len(parts) == 1 and word.upos != "ADJ" and animacy(word.lemma.lower()) != "thing"


def _confused_parties(parties: Sequence[list[list[Use]]]) -> Iterator[Variation]:
    """Where one kind of person has the usual word of another, who is in the same sentence."""
    by_size = sorted((own[0] for own in parties if len(own[0]) > 1), key=len)
    owners = {usual[0].letters: usual for usual in by_size}
    for wordings in (own for own in parties if len(own) > 1):
        for strays in wordings:
            others = owners.get(strays[0].letters, ())
            places = {one.place.sentence for one in others if others is not strays}
            if strays[0].place.sentence in places:
                yield Variation(strays, next(own for own in wordings if own is not strays), {})


def _edit(context: FeatureContext, stray: Use, model: Use) -> Edit | None:
    own, usual = stray.rendering, model.rendering
    if stray.letters == model.letters:
        return _respelt(own, usual)
    if is_abbreviation(stray.head) and is_abbreviation(model.head) and len(stray.parts) == 1:
        return (Replacement(*own.span, usual.text),)
    morphology = load_morphology(context.language)
    noun = morphology.read(usual.sentence, usual.head)
    is_noun = {noun.upos, stray.head.upos} <= {"NOUN", "PROPN"}
    if not is_noun or (usual.first < usual.last and noun.number == "Plur"):
        return None
    term = usual.text if is_abbreviation(model.head) else usual.with_head(noun.lemma)
    return own.put_noun(term, morphology, number_of(context.word(stray.place)))


def _respelt(own: Rendering, usual: Rendering) -> Edit:
    """With the capitals and hyphens of the usual spelling, and its own endings."""
    old, new = own.text, usual.text
    matcher = SequenceMatcher(None, old.lower(), new.lower(), autojunk=False)
    parts = [
        new[c:d] if tag == "equal" or not (old[a:b] + new[c:d]).strip("- ") else old[a:b]
        for tag, a, b, c, d in matcher.get_opcodes()
    ]
    return (Replacement(*own.span, "".join(parts)),) if "".join(parts) != old else ()


def _repair(use: Use, others: Sequence[Use], variation: Variation) -> Repair:
    """It only points at the words."""
    other, usual = nearest(use, others), variation.usual[0]
    return Repair(
        use.place,
        kind="variant",
        decision=(usual.english.lower(), usual.letters),
        suspect=(use.rendering.span,),
        probability=variation.probability,
        reason=f'"{other.english}" is "{other.rendering.text}" elsewhere',
        evidence=other.place,
        judged="not",
    )


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Repair]:
    reader = context.once(VariantReader)
    likely = [
        one for one in reader.variations(translations) if one.probability >= LEAST_PROBABILITY
    ]
    taken: set[tuple[int, int]] = set()  # a phrase and a word of it are one finding

    def free(uses: Sequence[Use]) -> Iterator[Use]:
        for use in uses:
            words = {(use.place.sentence, at) for at in use.parts}
            if taken.isdisjoint(words):
                taken.update(words)
                yield use

    for one in sorted(likely, key=lambda one: -one.probability):
        strays = list(free(one.strays))
        for use in strays:
            edit = reader.edit(use, nearest(use, one.usual))
            yield replace(_repair(use, one.usual, one), ready=[edit] if edit else ())
        if strays and one.is_tie:
            yield from (_repair(use, strays, one) for use in free(one.usual))


VARIANTS = Feature("variants", "a draft's terms have one form each", lambda _: (), _wishes)
