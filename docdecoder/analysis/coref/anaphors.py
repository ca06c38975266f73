"""The nouns that it, they and them stand for."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import chain, repeat

from docdecoder.analysis.coref.antecedent_network import window_chances
from docdecoder.analysis.coref.chains import Chain
from docdecoder.analysis.coref.reader import Reader
from docdecoder.analysis.coref.thing_cues import ANAPHORS, POSSESSIVE, is_link, thing_question
from docdecoder.analysis.coref.windows import neighbours, window_of
from docdecoder.analysis.english.entities import Anaphor
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import Sentence, WordRef

_NEGLIGIBLE = 0.02


class Things:
    """A document's it and they. The encoder reads a passage only when an answer rests on it."""

    def __init__(self, text: Text, reader: Reader) -> None:
        self._text = text
        self._reader = reader
        self._groups = list(neighbours(text, (thing_question(text, p) for p in text if is_link(p))))
        self._questions = list(chain(*self._groups))
        self._priors: dict[Phrase, list[float]] = {}
        self._read_again: set[Phrase] = set()  # by the large encoder, after the small one

    def anaphors(self, among: Container[WordRef] | None = None) -> list[Anaphor]:
        """Each it, its, they and them that may stand for a noun."""
        asked = {q.pronoun for q in self._questions if among is None or q.pronoun.ref in among}
        needed = self._with_earlier(asked)
        self._read(needed - self._priors.keys(), self._reader.first)
        if screen := self._reader.screen:
            doubtful = screen.doubtful(self._linked(asked, needed))
            again = self._with_earlier({one for one in asked if one.ref in doubtful})
            self._read(again - self._read_again, self._reader)
            self._read_again |= again
            needed = self._with_earlier(asked)  # the large encoder may have found other links
            self._read(needed - self._priors.keys(), self._reader.first)
        return [one for one in self._linked(asked, needed) if one.antecedents]

    def _with_earlier(self, pronouns: set[Phrase]) -> set[Phrase]:
        """A pronoun may stand for an earlier one's noun, unless a reading has ruled that out."""
        found = set(pronouns)
        for pronoun, candidates, _ in reversed(self._questions):
            if pronoun in found:
                priors = zip(candidates, self._priors.get(pronoun, repeat(1.0)), strict=False)
                found.update(one for one, prior in priors if prior >= _NEGLIGIBLE)
        return found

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

    def _read(self, pronouns: Container[Phrase], reader: Reader) -> None:
        """The groups follow from the English, so a pronoun bears only on its neighbours' window."""
        wanted = ([q for q in group if q.pronoun in pronouns] for group in self._groups)
        passages = [window_of(self._text, own) for own in wanted if own]
        for window, own in zip(passages, window_chances(passages, reader), strict=True):
            self._priors.update(zip((q.pronoun for q in window.questions), own, strict=True))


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
