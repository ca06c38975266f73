"""A document's nouns and names, each with the translation that it got."""

from collections.abc import Iterator, Sequence

from docdecoder.analysis.syntax import Sentence, Word, WordRef
from docdecoder.core.results import TermUse
from docdecoder.features.context import FeatureContext, Translations

_NOUNS = ("NOUN", "PROPN")
_INSIDE = ("compound", "flat")
_LEAST_LINK = 0.3


def term_uses(context: FeatureContext, translations: Translations) -> Iterator[TermUse]:
    """Compounds and names are taken whole, and their heads in the dictionary form."""
    for place in context.places():
        sentence, word = context.sentences[place.sentence], context.word(place)
        if word.upos in _NOUNS and word.deprel not in _INSIDE and word.form[0].isalpha():
            parts = _parts(sentence, place.word)
            source = " ".join(_spelling(sentence.words[at], at == place.word) for at in parts)
            yield TermUse(source, _translation(translations, place, parts, word.upos == "PROPN"))


def _spelling(word: Word, is_head: bool) -> str:
    if word.upos == "PROPN" or word.form.isupper():
        return word.form
    return (word.lemma if is_head else word.form).lower()


def _parts(sentence: Sentence, head: int) -> list[int]:
    inside = (
        part for child in sentence.children(head, *_INSIDE) for part in _parts(sentence, child)
    )
    return sorted([head, *inside])


def _translation(
    translations: Translations, head: WordRef, parts: Sequence[int], is_name: bool
) -> str:
    """Empty where the links do not show one."""
    sentence = translations.sentence(head.sentence)
    links = [translations.link(head._replace(word=part)) for part in parts]
    own, reading = translations.link(head), translations.current(head)
    places = [one.target for one in links if one.target is not None]
    if own.target is None or reading is None or own.probability < _LEAST_LINK:
        return ""
    first, last = min(places), max(places)
    between = (sentence.words[at] for at in range(first, last) if at not in places)
    if not own.shared <= set(parts) or any(one.upos not in ("ADP", "DET") for one in between):
        return ""
    word = sentence.words[own.target]
    if not is_name and reading.upos not in _NOUNS:
        return ""
    before = sentence.text[sentence.words[first].start : word.start]
    after = sentence.text[word.end : sentence.words[last].end]
    is_inflected = not is_name and (first == last or reading.number == "Sing")
    return before + (reading.lemma if is_inflected else word.form) + after
