"""The genders that a reading would give to words, held against the translation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, product

from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.coref.reader import Screen
from docdecoder.analysis.coref.scenes import PARTICIPANTS, Pointers
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import PersonGender

_FAINT, _POSSIBLE, _LIKELY = 0.03, 0.1, 0.3  # chances of a pointer
_SPEECH = 4  # sentences around a passage, in which its people may speak or be spoken to

Claim = tuple[WordRef, PersonGender | None]


class Claims:
    """`pointers` are those of the first pass, over the whole document."""

    def __init__(
        self,
        text: Text,
        referents: Mapping[Phrase, Referent],
        predicates: Iterable[tuple[Phrase, WordRef]],
        pointers: Iterable[Pointers],
        screen: Screen,
    ) -> None:
        self._referents, self._screen = referents, screen
        self._words: dict[Referent, list[WordRef]] = defaultdict(list)
        # By sentence, those for I and you, who may be anyone near by.
        self._spoken: dict[int, list[WordRef]] = defaultdict(list)
        nouns = ((one, one.ref) for one in text if one.kind != "pronoun")
        for phrase, word in chain(nouns, predicates):
            if any(p.words[0] in PARTICIPANTS for p in (phrase, phrase.describes) if p):
                self._spoken[word.sentence].append(word)
            else:
                self._words[referents[phrase]].append(word)
        # A description takes the gender of its name, from however far away that is shown.
        self._descriptions: dict[Referent, set[Referent]] = defaultdict(set)
        self._genders: dict[Referent, set[PersonGender | None]] = defaultdict(set)
        for one in pointers:
            own = referents[one.mention]
            self._genders[own] |= {own.gender} if own.gender else self._shown(one, _LIKELY)
            for name in _likely_names(one, _POSSIBLE):
                self._descriptions[referents[name]].add(own)

    def of_each(self, passage: Sequence[Pointers]) -> set[Claim]:
        """Each person's words, with the genders that are likely to be theirs."""
        pairs = (product(words, genders) for words, genders in self._people(passage, _POSSIBLE))
        return set(chain(*pairs))

    def of_all(self, passage: Sequence[Pointers]) -> set[Claim]:
        """Everybody's words, with every gender that anybody may have."""
        people = list(self._people(passage, _FAINT))
        genders = {gender for _, own in people for gender in own}
        return {(word, gender) for words, _ in people for word in words for gender in genders}

    def contradicted(self, passages: Sequence[set[Claim]]) -> list[int]:
        """Those with a claim that the translation denies."""
        allowed = self._screen.genders(sorted({word for own in passages for word, _ in own}))
        return [
            at
            for at, own in enumerate(passages)
            if any(gender not in allowed[word] for word, gender in own if word in allowed)
        ]

    def _people(
        self, passage: Sequence[Pointers], least: float
    ) -> Iterator[tuple[list[WordRef], set[PersonGender | None]]]:
        """For each mention of open gender, the words that follow it and its possible genders."""
        first, last = (one.mention.ref.sentence for one in (passage[0], passage[-1]))
        around = range(first - _SPEECH, last + _SPEECH + 1)
        near = [word for sentence in around for word in self._spoken[sentence]]
        for one in passage:
            if not (own := self._referents[one.mention]).gender:
                words = [w for other in (own, *self._descriptions[own]) for w in self._words[other]]
                named = (self._genders[self._referents[name]] for name in _likely_names(one, least))
                yield words + near, self._shown(one, least).union(*named)

    def _shown(self, pointers: Pointers, least: float) -> set[PersonGender | None]:
        chances: dict[PersonGender | None, float] = defaultdict(float)
        for target, chance in pointers.gender.items():
            chances[self._referents[target].gender] += chance
        return {gender for gender, chance in chances.items() if chance >= least}


def _likely_names(pointers: Pointers, least: float) -> list[Phrase]:
    """Those that a noun may describe."""
    is_noun = pointers.mention.kind == "noun"
    return [name for name, chance in pointers.noun.items() if is_noun and chance >= least]
