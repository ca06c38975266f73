"""How often a term that a document repeats is translated in more than one way."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from docdecoder.evaluation.scores.bitext import LinkedPair
from docdecoder.evaluation.scores.measures import Measure, share


def term_inconsistency(pairs: Sequence[LinkedPair], documents: Sequence[Hashable]) -> Measure:
    """The share of repeated terms' occurrences that depart from the term's commonest translation.

    A term is the lemma of an English common noun with those of its compound modifiers, and its
    translation is the lemma of the first noun linked to it. `documents` has each pair's document.
    """
    occurrences: dict[tuple[Hashable, str], list[tuple[int, str]]] = defaultdict(list)
    for number, (pair, document) in enumerate(zip(pairs, documents, strict=True)):
        for term, translation in _translated_terms(pair):
            occurrences[document, term].append((number, translation))
    departures, repeated = np.zeros((2, len(pairs)))
    for places in occurrences.values():
        if len(places) > 1:
            [(usual, _)] = Counter(translation for _, translation in places).most_common(1)
            for number, translation in places:
                departures[number] += translation != usual
                repeated[number] += 1
    return share(departures, repeated)


def _translated_terms(pair: LinkedPair) -> Iterator[tuple[str, str]]:
    source, target = pair.source.words, pair.target.words
    for index, word in enumerate(source):
        if word.upos != "NOUN" or word.deprel == "compound":
            continue
        nouns = [target[place] for place in pair.linked_to(index) if target[place].upos == "NOUN"]
        if nouns:
            parts = [*pair.source.children(index, "compound"), index]
            yield " ".join(source[part].lemma for part in parts).lower(), nouns[0].lemma.lower()
