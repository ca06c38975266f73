"""Where a glossary's entries stand in the English, and whether a translation has their terms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import regex

from docdecoder.analysis.syntax import Sentence, Word, WordRef
from docdecoder.core.document import GlossaryEntry, Span
from docdecoder.features.consistency.names import is_kept
from docdecoder.features.context import FeatureContext
from docdecoder.features.glossary.cells import english_term, fit_entry
from docdecoder.features.glossary.compounds import is_part_of
from docdecoder.languages.base import Language
from docdecoder.languages.forms import Number, number_of
from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.registry import language_of, load_morphology
from docdecoder.seeds.source import merge_spans
from docdecoder.seeds.units import Unit

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_WITHOUT_UMLAUT = str.maketrans("äöüáéíóú’", "aouaeiou'")
_VERBAL = ("VERB", "AUX")
_SMALL_WORDS = ("ADP", "DET", "PRON", "SCONJ")


class Occurrence(NamedTuple):
    entry: GlossaryEntry
    head: WordRef
    others: tuple[int, ...]  # the term's other words in the sentence


def _words(text: str) -> list[str]:
    return [word.translate(_WITHOUT_UMLAUT) for word in _WORD.findall(text.lower())]


def english_lemma(word: Word) -> str:
    """The tagger takes a plural in a heading for a name, which it leaves as it is."""
    form = word.form.lower()
    is_plural = word.upos == "PROPN" and word.entity != "PERSON" and form.endswith("s")
    return word_list("en").lemma(form).lower() if is_plural else word.lemma.lower()


def english_number(word: Word) -> Number:
    is_hidden_plural = word.upos == "PROPN" and english_lemma(word) != word.lemma.lower()
    return "Plur" if is_hidden_plural else number_of(word)


def _occurrences(context: FeatureContext) -> Iterator[Occurrence]:
    """Where the entries stand in the source. Of two that overlap, the longer counts."""
    by_first_word = defaultdict(list)
    terms = ((entry, _words(english_term(entry, context.target))) for entry in context.glossary)
    for entry, term in sorted(terms, key=lambda pair: -len(pair[1])):
        if term:
            by_first_word[term[0]].append((entry, term))
    for number, sentence in enumerate(context.sentences):
        parts = [(i, part) for i, word in enumerate(sentence.words) for part in _words(word.form)]
        lemmas = list(map(english_lemma, sentence.words))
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
                    entry = fit_entry(entry, sentence.words[head], context.target)
                    if not _is_other_word_class(sentence.words[head], entry, context.language):
                        yield Occurrence(
                            entry, WordRef(number, head), tuple(i for i in span if i != head)
                        )
                        start += len(term) - 1
                        break
            start += 1


@lru_cache(1 << 16)
def word_class(term: str, code: str) -> str:
    """VERB, ADJ or NOUN, going by a term's dictionary form."""
    language, words = language_of(code), term.split()
    head = words[-1] if language.capitalizes_nouns else words[0]
    if language.capitalizes_nouns and not head.islower():
        return "NOUN"
    morphology = load_morphology(code)
    upos = morphology.read_alone(head).upos
    is_infinitive = head.lower().endswith(language.infinitive_endings)
    if language.capitalizes_nouns:  # "offen" can be declined, and "öffnen" cannot
        return "VERB" if is_infinitive and not morphology.knows(head + "em") else "ADJ"
    if is_infinitive and morphology.knows(head) and upos not in ("NOUN", "ADJ"):
        return "VERB"
    return "ADJ" if upos == "ADJ" else "NOUN"


def _is_other_word_class(head: Word, entry: GlossaryEntry, code: str) -> bool:
    """An entry for the noun "book" says nothing of "to book", nor the other way round."""
    own = word_class(entry.target, code)
    if head.start > 0 and head.form.istitle() and entry.target[0].isupper():
        return False  # a name or a label
    if own == "NOUN" and entry.source.lower().endswith(f" {head.lemma.lower()}"):
        return False  # a compound, whatever the tagger makes of "log" in "audit log"
    if head.upos in _VERBAL:
        endings = language_of(code).infinitive_endings
        may_be_verb = entry.target.islower() and entry.target.split()[0].endswith(endings)
        is_adjective = head.deprel == "amod" and head.lemma != entry.source.lower()  # "locked"
        return not (own == "VERB" or may_be_verb or is_adjective)
    if head.upos in _SMALL_WORDS:  # the button "About" is not the preposition
        return own == "NOUN" and " " not in entry.source and head.deprel != "root"
    # In a heading, taggers take a command for a noun.
    return own == "VERB" and head.upos == "NOUN" and head.deprel not in ("root", "compound")


def _is_form_of(
    term_word: str, word: str, lemma: str, particles: Sequence[str], language: Language
) -> bool:
    if language.joins_compounds and is_part_of(term_word, word):
        return True
    if any(term_word == particle + lemma for particle in particles):  # "zeigt ... an"
        return True
    inflected = regex.fullmatch(language.term_endings, word[len(term_word) :])
    return bool(word.startswith(term_word) and inflected) or term_word == lemma


def _lemma(word: Word, term: str, language: Language) -> str:
    """The tagger often misses a verb's, so the word list is asked too."""
    is_verb = term.endswith(language.infinitive_endings) and word.upos in ("VERB", "ADJ")
    listed = word_list(language.code).lemma(word.form.lower())
    without_enclitic = word.lemma.partition(" ")[0]  # "utilizar él"
    return term if is_verb and term in (listed, without_enclitic) else word.lemma


def count_uses(term: str, sentence: Sentence, language: Language) -> int:
    """How often a sentence has a term, in any inflection."""
    wanted = _words(term)
    found = [
        (part, " ".join(_words(_lemma(word, term, language))))
        for word in sentence.words
        for part in _words(word.form)
    ]
    particles = [
        part
        for word in sentence.words
        for part in _words(word.form)
        if word.deprel == "compound:prt"
    ]
    return sum(
        all(
            _is_form_of(own, *other, particles, language)
            for own, other in zip(wanted, found[start:], strict=False)
        )
        for start in range(len(found) - len(wanted) + 1)
    )


def find_occurrences(context: FeatureContext) -> list[list[Occurrence]]:
    """The occurrences, by sentence and by the term that they ask for."""
    groups = defaultdict(list)
    for occurrence in _occurrences(context):
        groups[occurrence.head.sentence, occurrence.entry.target].append(occurrence)
    return list(groups.values())


def with_kept_terms(context: FeatureContext, units: Sequence[Unit]) -> list[Unit]:
    """A model must not lose a project's names, nor an entry that is its own translation."""
    kept: list[list[Span]] = [[] for _ in units]
    for place in (one for one in context.places() if is_kept(context, one)):
        kept[place.sentence].append(Span(context.word(place).start, context.word(place).end))
    for entry, head, others in (one for group in context.once(find_occurrences) for one in group):
        words = [context.sentences[head.sentence].words[at] for at in sorted({head.word, *others})]
        span = Span(words[0].start, words[-1].end)
        if context.sentences[head.sentence].text[slice(*span)] == entry.target:
            kept[head.sentence].append(span)
    return [
        replace(unit, source=replace(unit.source, kept=tuple(merge_spans(own))))
        for unit, own in zip(units, kept, strict=True)
    ]
