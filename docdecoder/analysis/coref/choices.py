"""Where cheap evidence leaves a real choice between people, the transformer weighs in."""

import math
from collections.abc import Mapping, Sequence

from docdecoder.analysis.coref.cloze import Cloze
from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.coref.personal import Pronoun, Stated
from docdecoder.analysis.coref.transformer import score_clozes
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.core.cache import ResultCache
from docdecoder.core.document import Span

_REAL_CHANCE = 0.02
_SETTLED = 0.9  # a referent with such a pronoun needs no other
_MOST_CANDIDATES = 4
_SENTENCES_BACK = 2
_MOST_CHARACTERS = 600
# Exponents on the two models' probabilities, chosen on the development sets.
_RANKER_WEIGHT = 0.3
_TRANSFORMER_WEIGHT = 0.7


def in_doubt(
    pronouns: Sequence[Pronoun], text: Text, referents: Mapping[Phrase, Referent], stated: Stated
) -> list[Pronoun]:
    """Those that may stand for somebody near by whose gender nothing else has settled."""
    settled = {pronoun.best[0] for pronoun in pronouns if pronoun.best[1] >= _SETTLED}

    def matters(pronoun: Pronoun) -> bool:
        sentence = pronoun.phrase.ref.sentence
        rivals = _rivals(pronoun, text, referents)
        is_open = any(not (r in settled or r.gender or stated(r, sentence)) for r in rivals)
        return is_open and not stated(pronoun.best[0], sentence)

    return list(filter(matters, pronouns))


def weigh_choices(
    pronouns: Sequence[Pronoun],
    text: Text,
    referents: Mapping[Phrase, Referent],
    stated: Stated,
    cache: ResultCache,
    threads: int,
) -> bool:
    """Set the `factors` of the pronouns that are in doubt, and say whether there were any."""
    questions = []
    for pronoun in in_doubt(pronouns, text, referents, stated):
        if len(rivals := _rivals(pronoun, text, referents)) > 1:
            cloze = make_cloze(text, pronoun.phrase, list(rivals.values()))
            if len(cloze.text) <= _MOST_CHARACTERS:
                questions.append((pronoun, rivals, cloze))
    scores = score_clozes([cloze for _, _, cloze in questions], cache, threads)
    for (pronoun, rivals, _), row in zip(questions, scores, strict=True):
        before = [pronoun.expected[referent] for referent in rivals]
        after = [
            chance**_RANKER_WEIGHT * math.exp(_TRANSFORMER_WEIGHT * (score - max(row)))
            for chance, score in zip(before, row, strict=True)
        ]
        scale = sum(before) / sum(after)  # the rivals share out the chance that they had together
        pronoun.factors = {
            referent: scale * new / old
            for referent, old, new in zip(rivals, before, after, strict=True)
        }
    return bool(questions)


def _rivals(
    pronoun: Pronoun, text: Text, referents: Mapping[Phrase, Referent]
) -> dict[Referent, Phrase]:
    """The referents with a real chance, each with its latest noun or name near the pronoun."""
    likeliest = sorted(pronoun.referents, key=lambda referent: -pronoun.referents[referent])
    wanted = [r for r in likeliest[:_MOST_CANDIDATES] if pronoun.referents[r] >= _REAL_CHANCE]
    last = pronoun.phrase.ref.sentence
    rivals = {}
    for phrases in text.phrases[max(last - _SENTENCES_BACK, 0) : last + 1]:
        for phrase in phrases:
            referent = referents[phrase]
            is_second_best = referent in rivals and (
                phrase.describes or phrase.ref > pronoun.phrase.ref
            )
            if referent in wanted and phrase.kind != "pronoun" and not is_second_best:
                rivals[referent] = phrase
    return {r: phrase for r, phrase in rivals.items() if not r.phrases[0].is_he_or_she}


def make_cloze(text: Text, pronoun: Phrase, candidates: Sequence[Phrase]) -> Cloze:
    """The sentences from the first candidate's to the pronoun's."""
    first = min(phrase.ref.sentence for phrase in (pronoun, *candidates))
    sentences = text.sentences[first : pronoun.ref.sentence + 1]

    def span(phrase: Phrase) -> Span:
        before = sentences[: phrase.ref.sentence - first]
        offset = sum(len(sentence.text) + 1 for sentence in before)
        parts = [phrase.node, *phrase.node.children("flat")]
        words = [text.sentences[phrase.ref.sentence].words[part.index] for part in parts]
        return Span(offset + min(w.start for w in words), offset + max(w.end for w in words))

    others = [
        phrase
        for phrases in text.phrases[first : pronoun.ref.sentence + 1]
        for phrase in phrases
        if phrase.is_he_or_she and phrase.gender != pronoun.gender
    ]
    return Cloze(
        " ".join(sentence.text for sentence in sentences),
        span(pronoun),
        pronoun.role == "possessor",
        tuple(map(span, candidates)),
        tuple(map(span, others)),
    )
