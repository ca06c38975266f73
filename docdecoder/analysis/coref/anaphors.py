"""The nouns that it, they and them stand for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from docdecoder.analysis.coref.antecedent_network import THINGS, window_chances
from docdecoder.analysis.coref.chains import Chain
from docdecoder.analysis.coref.thing_cues import ANAPHORS, POSSESSIVE, is_link, thing_question
from docdecoder.analysis.coref.windows import windows
from docdecoder.analysis.english.entities import Anaphor
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.core.cache import ResultCache

_NEGLIGIBLE = 0.02


def find_anaphors(
    sentences: Sequence[Sentence],
    *,
    chains: Sequence[Chain] | None = None,
    cache: ResultCache | None = None,
) -> list[Anaphor]:
    """Each it, its, they and them that may stand for a noun. `chains` replaces our own resolver."""
    if chains is not None:
        return sorted(_from_chains(sentences, chains), key=lambda anaphor: anaphor.word)
    text = Text(sentences)
    passages = list(windows(text, (thing_question(text, one) for one in text if is_link(one))))
    questions = (question for window in passages for question in window.questions)
    answers = chain.from_iterable(window_chances(THINGS, passages, cache or ResultCache.disabled()))
    nouns: dict[Phrase, dict[WordRef, float]] = {}
    for (pronoun, candidates, _), priors in zip(questions, answers, strict=True):
        chances: dict[WordRef, float] = defaultdict(float)
        for candidate, prior in zip(candidates, priors, strict=False):
            own = {} if candidate.kind == "pronoun" else {candidate.ref: 1.0}
            for noun, chance in nouns.get(candidate, own).items():
                chances[noun] += prior * chance
        nouns[pronoun] = _pool_repeated_nouns(text, chances)
    return [
        Anaphor(pronoun.ref, tuple(sorted(chances.items(), key=lambda item: -item[1])))
        for pronoun, chances in nouns.items()
        if chances and pronoun.words[0] in (*ANAPHORS, POSSESSIVE)
    ]


def _pool_repeated_nouns(text: Text, chances: dict[WordRef, float]) -> dict[WordRef, float]:
    """Give all the chance of a repeated noun to its likeliest mention."""
    pooled: dict[WordRef, float] = defaultdict(float)
    chosen: dict[str, WordRef] = {}
    for ref in sorted(chances, key=lambda ref: -chances[ref]):
        pooled[chosen.setdefault(text.node(ref).lemma, ref)] += chances[ref]
    return {ref: chance for ref, chance in pooled.items() if chance >= _NEGLIGIBLE}


def _from_chains(sentences: Sequence[Sentence], chains: Sequence[Chain]) -> Iterator[Anaphor]:
    """The closest preceding full noun phrase, else the closest mention (Hardmeier 2015)."""
    for mentions in chains:
        noun = None
        for place, ref in enumerate(mentions):
            word = sentences[ref.sentence].words[ref.word]
            if word.form.lower() in ANAPHORS and len(mentions) > 1:
                neighbours = [*mentions[:place][-1:], *mentions[place + 1 : place + 2]]
                closest = min(neighbours, key=lambda other: _distance(ref, other))
                yield Anaphor(ref, ((noun or closest, 1.0),))
            elif word.upos in ("NOUN", "PROPN"):
                noun = ref


def _distance(one: WordRef, other: WordRef) -> tuple[int, int]:
    sentences = abs(one.sentence - other.sentence)
    return sentences, 0 if sentences else abs(one.word - other.word)
