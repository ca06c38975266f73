"""The nouns that it, they and them stand for."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import compress
from operator import not_

from docdecoder.analysis.coref.antecedent_network import window_chances
from docdecoder.analysis.coref.chains import Chain
from docdecoder.analysis.coref.reader import Reader
from docdecoder.analysis.coref.thing_cues import ANAPHORS, POSSESSIVE, is_link, thing_question
from docdecoder.analysis.coref.windows import Window, windows
from docdecoder.analysis.english.entities import Anaphor
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import Sentence, WordRef

_NEGLIGIBLE = 0.02


class Things:
    """A document's it and they. The encoder reads a passage only when an answer rests on it."""

    def __init__(self, text: Text, reader: Reader) -> None:
        self._text = text
        self._reader = reader
        self._unread = list(windows(text, (thing_question(text, p) for p in text if is_link(p))))
        self._questions = [one for window in self._unread for one in window.questions]
        self._priors: dict[Phrase, list[float]] = {}
        self._screened: list[Window] = []  # those that only the small encoder has read

    def anaphors(self, among: Container[WordRef] | None = None) -> list[Anaphor]:
        """Each it, its, they and them that may stand for a noun."""
        asked = {q.pronoun for q in self._questions if among is None or q.pronoun.ref in among}
        needed = set(asked)
        for pronoun, candidates, _ in reversed(self._questions):
            if pronoun in needed:  # it may stand for an earlier pronoun's noun
                needed.update(candidates)
        new, self._unread = _parted(self._unread, {one.ref for one in needed})
        self._read(new, self._reader.first)
        if screen := self._reader.screen:
            # A whole window is read again, since a pronoun's link may run through its neighbours.
            doubtful = screen.doubtful(self._linked(asked, needed))
            again, self._screened = _parted(self._screened + new, doubtful)
            self._read(again, self._reader)
        return [one for one in self._linked(asked, needed) if one.antecedents]

    def _linked(self, asked: Container[Phrase], needed: Container[Phrase]) -> list[Anaphor]:
        nouns: dict[Phrase, dict[WordRef, float]] = {}
        for pronoun, candidates, _ in (one for one in self._questions if one.pronoun in needed):
            chances: dict[WordRef, float] = defaultdict(float)
            for candidate, prior in zip(candidates, self._priors[pronoun], strict=False):
                own = {} if candidate.kind == "pronoun" else {candidate.ref: 1.0}
                for noun, chance in nouns.get(candidate, own).items():
                    chances[noun] += prior * chance
            nouns[pronoun] = _pool_repeated_nouns(self._text, chances)
        return [
            Anaphor(pronoun.ref, tuple(sorted(chances.items(), key=lambda item: -item[1])))
            for pronoun, chances in nouns.items()
            if pronoun in asked and pronoun.words[0] in (*ANAPHORS, POSSESSIVE)
        ]

    def _read(self, passages: Sequence[Window], reader: Reader) -> None:
        for window, own in zip(passages, window_chances(passages, reader), strict=True):
            self._priors.update(zip((q.pronoun for q in window.questions), own, strict=True))


def _parted(
    passages: Sequence[Window], pronouns: Container[WordRef]
) -> tuple[list[Window], list[Window]]:
    """Those that hold one of the pronouns, and the others."""
    holds = [any(q.pronoun.ref in pronouns for q in one.questions) for one in passages]
    return list(compress(passages, holds)), list(compress(passages, map(not_, holds)))


def find_anaphors(
    sentences: Sequence[Sentence],
    *,
    chains: Sequence[Chain] | None = None,
    reader: Reader | None = None,
) -> list[Anaphor]:
    """All of a document's. `chains` replaces our own resolver."""
    if chains is not None:
        return sorted(_from_chains(sentences, chains), key=lambda anaphor: anaphor.word)
    return Things(Text(sentences), reader or Reader()).anaphors()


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
