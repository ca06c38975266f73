"""The `glossary` feature: the user's terms are used, even where no hypothesis has them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import regex

from docdecoder.analysis.syntax import Sentence, Word, WordRef
from docdecoder.core.document import GlossaryEntry
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish
from docdecoder.features.factors import SentenceFactor
from docdecoder.features.repairs import Repair, lexical_signals
from docdecoder.languages.base import Language
from docdecoder.languages.forms import Edit, Morphology, Number, Replacement, number_of

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_WITHOUT_UMLAUT = str.maketrans("äöüáéíóú’", "aouaeiou'")
_VERBAL = ("VERB", "AUX")


class _Occurrence(NamedTuple):
    entry: GlossaryEntry
    head: WordRef
    others: tuple[int, ...]  # the term's other words in the sentence


def _words(text: str) -> list[str]:
    return [word.translate(_WITHOUT_UMLAUT) for word in _WORD.findall(text.lower())]


def _occurrences(context: FeatureContext) -> Iterator[_Occurrence]:
    """Where the entries stand in the source. Of two that overlap, the longer counts."""
    by_first_word = defaultdict(list)
    for entry in sorted(context.glossary, key=lambda entry: -len(_words(entry.source))):
        if term := _words(entry.source):
            by_first_word[term[0]].append((entry, term))
    for number, sentence in enumerate(context.sentences):
        parts = [(i, part) for i, word in enumerate(sentence.words) for part in _words(word.form)]
        lemmas = [word.lemma.lower() for word in sentence.words]
        start = 0
        while start < len(parts):
            index, part = parts[start]
            for entry, term in (
                *by_first_word.get(part, ()),
                *by_first_word.get(lemmas[index], ()),
            ):
                here = parts[start : start + len(term)]
                alike = (
                    own in (part, lemmas[i]) for own, (i, part) in zip(term, here, strict=True)
                )
                if len(here) == len(term) and all(alike):
                    span = list(dict.fromkeys(i for i, _ in here))
                    head = next(
                        (i for i in span[::-1] if sentence.words[i].head not in span), span[-1]
                    )
                    if not _is_other_word_class(sentence.words[head], entry, context.target):
                        yield _Occurrence(
                            entry, WordRef(number, head), tuple(i for i in span if i != head)
                        )
                        start += len(term) - 1
                        break
            start += 1


def _is_other_word_class(head: Word, entry: GlossaryEntry, language: Language) -> bool:
    """An entry for the noun "book" says nothing of "to book". Verbs end like infinitives."""
    is_verb = entry.target.islower() and entry.target.endswith(language.infinitive_endings)
    return head.upos in _VERBAL and not is_verb


def _is_form_of(term_word: str, word: str, lemma: str, language: Language) -> bool:
    if language.joins_compounds and len(term_word) > 3 and term_word in word:
        return True
    inflected = regex.fullmatch(language.term_endings, word[len(term_word) :])
    return bool(word.startswith(term_word) and inflected) or term_word == lemma


def count_uses(term: str, sentence: Sentence, language: Language) -> int:
    """How often a sentence has a term, in any inflection."""
    wanted = _words(term)
    found = [
        (part, " ".join(_words(word.lemma)))
        for word in sentence.words
        for part in _words(word.form)
    ]
    return sum(
        all(
            _is_form_of(own, *other, language)
            for own, other in zip(wanted, found[start:], strict=False)
        )
        for start in range(len(found) - len(wanted) + 1)
    )


def _grouped(context: FeatureContext) -> list[list[_Occurrence]]:
    """The occurrences, by sentence and by the term that they ask for."""
    groups = defaultdict(list)
    for occurrence in _occurrences(context):
        groups[occurrence.head.sentence, occurrence.entry.target].append(occurrence)
    return list(groups.values())


def _missing(group: Sequence[_Occurrence], language: Language, sentence: Sentence) -> int:
    return max(0, len(group) - count_uses(group[0].entry.target, sentence, language))


def _score(group: Sequence[_Occurrence], language: Language, sentence: Sentence) -> float:
    return -_missing(group, language, sentence)


def _factors(context: FeatureContext) -> Iterator[SentenceFactor]:
    for group in context.once(_grouped):
        entry, head, _ = group[0]
        yield SentenceFactor(head, partial(_score, group, context.target), _reason(entry))


def _reason(entry: GlossaryEntry) -> str:
    return f'the glossary has "{entry.target}" for "{entry.source}"'


def _put_term(
    term: str, number: Number, morphology: Morphology, target: Sentence, index: int
) -> Edit | None:
    word = target.words[index]
    if word.upos in ("NOUN", "PROPN") and (
        edit := morphology.replace_noun(target, index, term, number=number)
    ):
        return edit
    # A name has nothing to agree with. Verbs and adjectives are left to the other hypotheses.
    return (Replacement(word.start, word.end, term),) if word.upos in ("PROPN", "X") else None


def _unmet(context: FeatureContext, translations: Translations) -> Iterator[list[_Occurrence]]:
    for group in context.once(_grouped):
        if _missing(group, context.target, translations.sentence(group[0].head.sentence)):
            yield group


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for group in _unmet(context, translations):
        for entry, head, others in group:
            current, link = translations.sentence(head.sentence), translations.link(head)
            if link.target is not None and _has_term(entry.target, current, link.target, context):
                continue  # another of the group is the one that lacks it
            # A word that translates more than the term would take the rest with it.
            is_alone = link.shared <= set(others)
            yield Repair(
                head,
                partial(_put_term, entry.target, number_of(context.word(head)))
                if is_alone
                else None,
                covers=others,
                kind="glossary",
                reason=_reason(entry),
                is_met=partial(_is_met, group, context.target),
                # No seed has read the glossary, so none is less aware than another.
                signals={"unaware": 0, "words": len(others), **lexical_signals(link)},
                judged="not",
            )


def _has_term(term: str, sentence: Sentence, index: int, context: FeatureContext) -> bool:
    return bool(count_uses(term, Sentence("", sentence.words[index : index + 1]), context.target))


def _is_met(
    group: Sequence[_Occurrence], language: Language, _: object, sentence: Sentence
) -> bool:
    return not _missing(group, language, sentence)


def _warnings(context: FeatureContext, translations: Translations) -> Iterator[str]:
    for (entry, head, _), *_ in _unmet(context, translations):
        yield (
            f'sentence {head.sentence + 1}: could not use "{entry.target}" for "{entry.source}"'
            f" (glossary line {entry.line})"
        )


GLOSSARY = Feature("glossary", "the terms of --glossary are used", _factors, _wishes, _warnings)
