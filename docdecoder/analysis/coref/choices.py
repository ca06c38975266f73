"""Where a pronoun may mean either of two in its sentence, the encoder fills it in as a gap."""

import math
from collections.abc import Mapping, Sequence

from docdecoder.analysis.coref.cloze import Cloze
from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.coref.linking import Pronoun, Stated
from docdecoder.analysis.coref.scenes import neutral_word
from docdecoder.analysis.coref.transformer import score_clozes
from docdecoder.analysis.coref.windows import spell_out
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.cache import ResultCache
from docdecoder.core.document import Span

_REAL_CHANCE = 0.02
_SETTLED = 0.9  # a referent with such a pronoun needs no other
_MOST_CANDIDATES = 4
_MOST_CHARACTERS = 600
# Exponents on the two models' probabilities, chosen on the development sets.
_NETWORK_WEIGHT = 0.3
_CLOZE_WEIGHT = 0.7


def weigh_choices(
    pronouns: Sequence[Pronoun],
    text: Text,
    referents: Mapping[Phrase, Referent],
    stated: Stated,
    cache: ResultCache,
    threads: int,
) -> None:
    """Weigh each pronoun that may stand for somebody whose gender nothing else has settled."""
    settled = {pronoun.best[0] for pronoun in pronouns if pronoun.best[1] >= _SETTLED}
    questions = []
    for pronoun in pronouns:
        sentence, rivals = pronoun.phrase.ref.sentence, _rivals(pronoun, text, referents)
        is_open = any(not (r in settled or r.gender or stated(r, sentence)) for r in rivals)
        if len(rivals) > 1 and is_open and not stated(pronoun.best[0], sentence):
            cloze = _cloze(text, pronoun.phrase, list(rivals.values()))
            if len(cloze.text) <= _MOST_CHARACTERS:
                questions.append((pronoun, rivals, cloze))
    scores = score_clozes([cloze for _, _, cloze in questions], cache, threads)
    for (pronoun, rivals, _), row in zip(questions, scores, strict=True):
        before = [pronoun.referents[referent] for referent in rivals]
        after = [
            chance**_NETWORK_WEIGHT * math.exp(_CLOZE_WEIGHT * (score - max(row)))
            for chance, score in zip(before, row, strict=True)
        ]
        scale = sum(before) / sum(after)  # the rivals share out the chance that they had together
        pronoun.weigh(
            {one: scale * new / old for one, old, new in zip(rivals, before, after, strict=True)}
        )


def _rivals(
    pronoun: Pronoun, text: Text, referents: Mapping[Phrase, Referent]
) -> dict[Referent, Phrase]:
    """The referents with a real chance, each with its noun or name in the pronoun's sentence."""
    likeliest = sorted(pronoun.referents, key=lambda referent: -pronoun.referents[referent])
    wanted = [r for r in likeliest[:_MOST_CANDIDATES] if pronoun.referents[r] >= _REAL_CHANCE]
    rivals = {}
    for phrase in text.phrases[pronoun.phrase.ref.sentence]:
        referent = referents[phrase]
        is_second_best = referent in rivals and (
            phrase.describes or phrase.ref > pronoun.phrase.ref
        )
        if referent in wanted and phrase.kind != "pronoun" and not is_second_best:
            rivals[referent] = phrase
    return {r: phrase for r, phrase in rivals.items() if not r.phrases[0].is_he_or_she}


def _cloze(text: Text, pronoun: Phrase, candidates: Sequence[Phrase]) -> Cloze:
    number = pronoun.ref.sentence
    phrases = text.phrases[number]
    marked = (one for one in phrases if one.evidence and not one.is_he_or_she)
    neutral = {one.evidence: neutral_word(one, text) for one in marked}
    written, spans = spell_out(text, range(number, number + 1), neutral.get)

    def span(phrase: Phrase) -> Span:
        parts = (phrase.node, *phrase.node.children("flat"))
        ends = [end for part in parts for end in spans[WordRef(number, part.index)]]
        return Span(min(ends), max(ends))

    others = [one for one in phrases if one.is_he_or_she and one.gender != pronoun.gender]
    return Cloze(
        written,
        span(pronoun),
        pronoun.role == "possessor",
        tuple(map(span, candidates)),
        tuple(map(span, others)),
    )
