"""A document's nouns and names, each with the translation that it got."""

from collections.abc import Iterator, Sequence

from docdecoder.analysis.syntax import Sentence, Word, WordRef
from docdecoder.core.results import TermUse
from docdecoder.features.context import FeatureContext, Translations
from docdecoder.features.renderings import find_rendering
from docdecoder.languages.registry import load_morphology

_NOUNS = ("NOUN", "PROPN")
_INSIDE = ("compound", "flat")
_LEAST_LINK = 0.3


def term_uses(context: FeatureContext, translations: Translations) -> Iterator[TermUse]:
    for place in context.places():
        if term := term_at(context, place):
            yield TermUse(term[0], translation_of(context, translations, place, term[1]))


def term_at(context: FeatureContext, head: WordRef) -> tuple[str, list[int]] | None:
    """The whole compound or name with this head, in the dictionary form, and its words."""
    sentence, word = context.sentences[head.sentence], context.word(head)
    if word.upos not in _NOUNS or word.deprel in _INSIDE or not word.form[0].isalpha():
        return None
    parts = term_words(sentence, head.word)
    return " ".join(_spelling(sentence.words[at], at == head.word) for at in parts), parts


def _spelling(word: Word, is_head: bool) -> str:
    if word.upos == "PROPN" or word.form.isupper():
        return word.form
    return (word.lemma if is_head else word.form).lower()


def term_words(sentence: Sentence, head: int) -> list[int]:
    inside = (
        part for child in sentence.children(head, *_INSIDE) for part in term_words(sentence, child)
    )
    return sorted([head, *inside])


def translation_of(
    context: FeatureContext, translations: Translations, head: WordRef, parts: Sequence[int]
) -> str:
    """Empty where the links do not show one."""
    source, target = context.sentences[head.sentence], translations.sentence(head.sentence)
    found = find_rendering(source, target, translations.link_probabilities(head.sentence), parts)
    if found is None or found.probability < _LEAST_LINK:
        return ""
    is_name = context.word(head).upos == "PROPN"
    reading = load_morphology(context.language).read(target, found.head)
    if not is_name and reading.upos not in _NOUNS:
        return ""
    is_inflected = not is_name and (found.first == found.last or reading.number == "Sing")
    return found.with_head(reading.lemma) if is_inflected else found.text
