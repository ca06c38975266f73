"""The `terms` feature: one translation for one repeated noun, and different ones for different."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from docdecoder.analysis.syntax import WordRef
from docdecoder.discourse.lexicon import animacy
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish
from docdecoder.features.factors import Factor, GroupFactor, WordFactor
from docdecoder.morphology.forms import Reading

Term = tuple[str, ...]  # the lemmas of a noun's modifying nouns, then its own

_NO_TERMS = ("compound", "obl:unmarked")  # part of a term; a set phrase such as "all day"
_RIVALS = 2  # of a term's translations, the most frequent are offered to all its occurrences
_MERGING = 0.5  # the price of taking another term's translation
# A word can have two senses, and with no model nothing would notice. Only a translation that is
# repeated, and used close by, then vouches for the sense. The prices are in nats.
_VOUCHED_RISK, _UNCHECKED_RISK = 2.5, 6.0
_CLOSE_BY = 2  # sentences


def _wish(word: WordRef, term: str, uses: Sequence[WordRef]) -> Wish:
    is_near = any(abs(use.sentence - word.sentence) <= _CLOSE_BY for use in uses)
    return Wish(
        word,
        lambda morphology, target, index: morphology.replace_noun(target, index, term),
        risk=_VOUCHED_RISK if is_near and len(uses) > 1 else _UNCHECKED_RISK,
    )


def _repeated_terms(context: FeatureContext) -> dict[Term, list[WordRef]]:
    places = defaultdict(list)
    for number, sentence in enumerate(context.sentences):
        for index, word in enumerate(sentence.words):
            if word.upos == "NOUN" and word.deprel not in _NO_TERMS and word.form.isalpha():
                parts = [*sentence.children(index, "compound"), index]
                term = tuple(sentence.words[part].lemma.lower() for part in parts)
                places[term].append(WordRef(number, index))
    return {term: words for term, words in places.items() if len(words) > 1}


def _lemma(term: Term, reading: Reading | None) -> str | None:
    if reading is None or reading.upos != "NOUN":
        return None
    # Nouns for people are left to `gender`: one term has a form for each.
    return reading.lemma if reading.fixed or animacy(term[-1]) == "thing" else None


def _shared(occurrences: int, count: int) -> float:
    """Pairs that agree, scaled so that the last occurrence to join the rest gains 1."""
    return count * (count - 1) / 2 / (occurrences - 1)


def _owners(context: FeatureContext) -> dict[str, Term]:
    """For each target lemma that the seed repeats, the term that it mostly translates."""
    counts = Counter(
        (lemma, term)
        for term, words in context.once(_repeated_terms).items()
        for word in words
        if (lemma := _lemma(term, context.read_seed(word)))
    )
    return {lemma: term for (lemma, term), count in reversed(counts.most_common()) if count > 1}


def _apart(context: FeatureContext, term: Term, reading: Reading | None) -> float:
    owners = context.once(_owners)  # not before now, as it needs the parsed seed
    owner = owners.get(_lemma(term, reading) or "", term)
    return -_MERGING if owner[-1] != term[-1] else 0.0


def _factors(context: FeatureContext) -> Iterator[Factor]:
    for term, words in context.once(_repeated_terms).items():
        name = " ".join(term)
        reason = f'{{word}} is how "{name}" is translated elsewhere'
        yield GroupFactor(tuple(words), partial(_lemma, term), partial(_shared, len(words)), reason)
        for word in words:
            reason = f'{{word}} keeps "{name}" apart from another term'
            yield WordFactor(word, partial(_apart, context, term), reason)


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for term, words in context.once(_repeated_terms).items():
        lemmas = {
            word: lemma for word in words if (lemma := _lemma(term, translations.current(word)))
        }
        counts = Counter(lemmas.values()).most_common(_RIVALS)
        for rival, count in counts:
            if 2 * count > counts[0][1]:  # a rare translation cannot win the others over
                uses = [word for word, lemma in lemmas.items() if lemma == rival]
                yield from (_wish(word, rival, uses) for word in lemmas if lemmas[word] != rival)


TERMS = Feature("terms", "a repeated noun has one translation, and its own", _factors, _wishes)
