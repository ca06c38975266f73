"""How well a noun reads in the place of it or they.

Where the pronoun stands for a clause, a situation or nothing, no noun reads well.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from docdecoder.analysis.coref.cloze import Cloze
from docdecoder.analysis.coref.thing_cues import POSSESSIVE, is_plural_pronoun
from docdecoder.analysis.coref.transformer import score_clozes
from docdecoder.analysis.syntax import Sentence, Word, WordRef
from docdecoder.core.cache import ResultCache
from docdecoder.core.document import Span


class Substitution(NamedTuple):
    score: float  # the coreference model's logit for the noun
    share: float  # its probability among the nouns near by


def substitute(
    sentences: Sequence[Sentence], pronoun: WordRef, noun: WordRef, cache: ResultCache
) -> Substitution:
    first = min(noun.sentence, max(pronoun.sentence - 1, 0))
    passage = sentences[first : max(noun.sentence, pronoun.sentence) + 1]
    words = {
        WordRef(number, index): word
        for number, sentence in enumerate(passage, first)
        for index, word in enumerate(sentence.words)
    }

    def span(place: WordRef) -> Span:
        offset = sum(len(sentence.text) + 1 for sentence in passage[: place.sentence - first])
        return Span(offset + words[place].start, offset + words[place].end)

    is_plural = is_plural_pronoun(words[pronoun].form)
    rivals = [at for at, word in words.items() if at < pronoun and _may_fill(word, is_plural)]
    places = sorted({noun, *rivals})
    text = " ".join(sentence.text for sentence in passage)
    is_possessive = words[pronoun].form.lower() == POSSESSIVE
    cloze = Cloze(text, span(pronoun), is_possessive, tuple(map(span, places)))
    (scores,) = score_clozes([cloze], cache)
    same = [s for s, at in zip(scores, places, strict=True) if words[at].lemma == words[noun].lemma]
    share = np.exp(np.logaddexp.reduce(same) - np.logaddexp.reduce(scores))
    return Substitution(scores[places.index(noun)], float(share))


def _may_fill(word: Word, is_plural: bool) -> bool:
    is_head = word.upos in ("NOUN", "PROPN") and word.deprel not in ("compound", "flat")
    return is_head and (word.feats.get("Number") == "Plur") == is_plural
