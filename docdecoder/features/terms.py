"""The `terms` feature: one translation for one repeated noun, and different ones for different."""

import math
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from docdecoder.analysis.english.lexicon import animacy
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.logistic import log_odds
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish
from docdecoder.features.factors import Factor, GroupFactor, WordFactor
from docdecoder.features.repairs import Repair, lexical_signals
from docdecoder.languages.forms import Reading, number_of

Term = tuple[str, ...]  # the lemmas of a noun's modifying nouns, then its own

_NO_TERMS = ("compound", "obl:unmarked")  # part of a term; a set phrase such as "all day"
_MERGING = 0.5  # the price of taking another term's translation
_POINTING = ("the", "this", "that", "these", "those")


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


def _sense(context: FeatureContext, word: WordRef) -> frozenset[str]:
    """The words that narrow a noun down: "the bank of the river" is not "the bank"."""
    sentence = context.sentences[word.sentence]
    narrowing = sentence.children(word.word, "nmod", "amod", "acl")
    return frozenset(sentence.words[index].lemma.lower() for index in narrowing)


def _determiners(context: FeatureContext, word: WordRef) -> list[str]:
    sentence = context.sentences[word.sentence]
    found = sentence.children(word.word, "det", "nmod:poss", "nummod")
    return [sentence.words[index].form.lower() for index in found]


def _translates_it_alone(
    context: FeatureContext, translations: Translations, word: WordRef
) -> bool:
    """Not so for half of a compound, a set phrase such as "in fact", or a change of number."""
    source, reading = context.word(word), translations.current(word)
    is_bare = number_of(source) == "Sing" and not _determiners(context, word)
    own = context.sentences[word.sentence].children(word.word, "compound")
    return (
        not is_bare
        and reading is not None
        and reading.number == number_of(source)
        and translations.link(word).shared <= set(own)
    )


def _repair(
    context: FeatureContext,
    translations: Translations,
    term: Term,
    word: WordRef,
    use: WordRef,
    lemmas: Mapping[WordRef, str],
    counts: Counter[str],
) -> Repair | None:
    """Translate `word` as `use` is. `counts` are those of the `lemmas`."""
    rival = lemmas[use]
    shorter, longer = sorted((rival.lower(), lemmas[word].lower()), key=len)
    if shorter in longer:  # the longer is a compound that says more
        return None
    link, number = translations.link(use), number_of(context.word(word))
    return Repair(
        word,
        lambda morphology, target, index: morphology.replace_noun(
            target, index, rival, number=number
        ),
        kind="term",
        reason=f'"{" ".join(term)}" is translated as "{rival}" elsewhere',
        is_met=lambda reading, _: _lemma(term, reading) == rival,
        signals={
            **lexical_signals(translations.link(word)),
            "own uses": math.log(counts[lemmas[word]]),
            "distance": math.log1p(abs(use.sentence - word.sentence)),
            "definite": any(one in _POINTING for one in _determiners(context, word)),
        },
        shared_signals={
            "uses": math.log(counts[rival]),
            "translations": math.log(len(counts) - 1),
            "compound": len(term) > 1,
            "use aligned": log_odds(link.probability),
            "use affinity": lexical_signals(link)["affinity"],
        },
        evidence=use,
        decision=(term, rival),
    )


def _strays(
    context: FeatureContext, lemmas: Mapping[WordRef, str], counts: Counter[str]
) -> Iterator[tuple[WordRef, WordRef]]:
    """Words with a rarer translation, each with the nearest use of the commonest in its sense."""
    for rival, count in counts.most_common(1):
        uses: dict[frozenset[str], list[WordRef]] = defaultdict(list)  # one from a sentence
        for use in (word for word, lemma in lemmas.items() if lemma == rival):
            alike = uses[_sense(context, use)]
            if not alike or alike[-1].sentence != use.sentence:
                alike.append(use)
        for word, lemma in lemmas.items():
            if counts[lemma] < count and (alike := uses[_sense(context, word)]):
                after = bisect(alike, word)
                near = alike[max(after - 1, 0) : after + 1]
                yield word, min(near, key=lambda use: abs(use.sentence - word.sentence))


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for term, words in context.once(_repeated_terms).items():
        lemmas = {
            word: lemma for word in words if (lemma := _lemma(term, translations.current(word)))
        }
        if len(set(lemmas.values())) < 2:
            continue
        lemmas = {
            word: lemma
            for word, lemma in lemmas.items()
            if _translates_it_alone(context, translations, word)
        }
        counts = Counter(lemmas.values())
        # What the user has typed outweighs all other places.
        counts.update({lemmas[one]: len(words) for one in lemmas if translations.is_typed(one)})
        for word, use in _strays(context, lemmas, counts):
            if repair := _repair(context, translations, term, word, use, lemmas, counts):
                yield repair


TERMS = Feature("terms", "a repeated noun has one translation, and its own", _factors, _wishes)
