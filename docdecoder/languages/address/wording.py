"""A translation as a grammar of address reads it, and the uses of address that it finds."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import regex

from docdecoder.analysis.syntax import ROOT, Sentence, Word
from docdecoder.core.formality import Register
from docdecoder.languages.forms import Edit
from docdecoder.languages.inflection.rewrite import Rewrite, capitalize
from docdecoder.languages.inflection.view import View

# What an English word has to do with the listener: it is the "subject" you, a "verb" of that, a
# "command", the "object" you or its verb, "your" or what is owned. An "other" is a third person's.
# The rest narrow these down: the "copula" of you, a verb in the "past", a "direct object" or a
# "reflexive" with its verb. A "noun" is any noun or adjective, and may be a "noun subject".
# A "third subject" is any but I, we and you.
# "He or she" covers their other forms, and "asked" is the you of "did you".
Cue = Literal[
    "subject",
    "verb",
    "command",
    "object",
    "owner",
    "other subject",
    "other verb",
    "other object",
    "other owner",
    "copula",
    "past",
    "direct object",
    "reflexive",
    "noun",
    "noun subject",
    "third subject",
    "he or she",
    "asked",
]
LINKED = 0.25  # the least link that ties a word to an English one

_PIECE = regex.compile(r"(?i)(?<!\w)(?:[cdjlmnst]|\w*qu)['’](?= ?\p{L})|[\p{L}\p{M}\p{N}]+|\S")
_ENDS = ".!?…"
_FAINT = 0.15  # of a link; the aligner gives this much to words that merely stand alike


class English(NamedTuple):
    """What the source says of a translation."""

    cues: Sequence[Mapping[Cue, float]]  # by target word: its links to English words with each cue
    present: frozenset[Cue]  # those that the sentence has anywhere
    lemmas: Sequence[str]  # by target word: that of the word which it translates, or ""
    is_plural: bool  # as in "you all"


class Use(NamedTuple):
    """Words that address a listener in one register, and have to change together."""

    word: int  # in the sentence
    register: Register
    edit: Edit | None  # to the other register; None if a verb's form is not known
    certainty: float = 1.0  # that they address anybody
    feminine_edit: Edit | None = None  # for a woman, if the other register shows a gender


FindUses = Callable[[Sentence, English], Iterable[Use]]


class Wording(View):
    """Cut at every hyphen and elision, whatever the parser has made of "souviens-t'en"."""

    def __init__(self, sentence: Sentence, english: English) -> None:
        starts = [word.start for word in sentence.words]
        spans = [found.span() for found in _PIECE.finditer(sentence.text)]
        self._origins = [max(bisect_right(starts, start) - 1, 0) for start, _ in spans]
        firsts = {own: at for at, own in reversed(list(enumerate(self._origins)))}
        pieces = [
            replace(word, form=sentence.text[start:end], start=start, end=end)
            for (start, end), word in zip(
                spans, (sentence.words[at] for at in self._origins), strict=True
            )
        ]
        words = tuple(replace(one, head=firsts.get(one.head, ROOT)) for one in pieces)
        super().__init__(Sentence(sentence.text, words))
        self.english = english

    def _continues(self, words: list[Word], index: int) -> bool:
        return False

    def cues(self, *indices: int) -> Counter[Cue]:
        total: Counter[Cue] = Counter()
        for origin in {self._origins[at] for at in indices if 0 <= at < len(self)}:
            total.update(self.english.cues[origin])
        return total

    def lead(self, indices: Iterable[int], ours: Sequence[Cue], theirs: Sequence[Cue]) -> float:
        """From -1 to 1: how far some words translate English with our cues and not with theirs.

        Where the links say little, it counts which of the two the sentence has at all.
        """
        cues = self.cues(*indices)
        own, other = (
            sum(cues[cue] for cue in side) + _FAINT * bool(self.english.present & set(side))
            for side in (ours, theirs)
        )
        return (own - other) / (own + other) if own + other else 0.0

    def english_lemma(self, index: int) -> str:
        return self.english.lemmas[self._origins[index]]

    def is_name(self, index: int) -> bool:
        """Whether a word has a capital that its place does not explain."""
        return self.is_capitalized(index) and not (self.is_initial(index) or self.text.isupper())

    def is_label(self, index: int) -> bool:
        """Whether a word stands as "Note:" does, or as a heading."""
        return self.is_initial(index) and self.form(index + 1) in (":", "")

    def is_mark(self, index: int) -> bool:
        """A mark of punctuation, or the sentence's edge."""
        return not self.form(index)[:1].isalnum()

    def is_hyphenated(self, index: int) -> bool:
        """Whether a hyphen ties a word to the one before."""
        before, hyphen, word = (self.word(index - back) for back in (2, 1, 0))
        return hyphen.form == "-" and before.end == hyphen.start and hyphen.end == word.start

    def is_asked(self, index: int) -> bool:
        return self.form(self.skip(index, lambda at: self.form(at) not in _ENDS)) == "?"

    def written(self, index: int, text: str) -> str:
        """A new text for a place, with a capital if that opens a sentence."""
        return capitalize(text) if self.is_initial(index) and self.is_capitalized(index) else text

    def use(
        self, index: int, register: Register, rewrite: Rewrite | None, certainty: float = 1.0
    ) -> Use:
        return Use(self._origins[index], register, rewrite.edit() if rewrite else None, certainty)
