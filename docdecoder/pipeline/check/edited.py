"""An edit beside the sentence that it makes, word by word."""

from functools import cached_property
from typing import NamedTuple

from docdecoder.analysis.english.grammar import link
from docdecoder.analysis.syntax import Word
from docdecoder.analysis.trees import Node
from docdecoder.core.document import apply_replacements
from docdecoder.languages.forms import Edit, Reading, Replacement
from docdecoder.pipeline.check.trials import Trial
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.seeds.judges.base import Slot


class Change(NamedTuple):
    """A replacement that alters letters."""

    replacement: Replacement
    word: int  # the last word that it covers: "la" of "de la"


class Edited:
    """Words are numbered as they were before the edit."""

    def __init__(self, trial: Trial, edit: Edit) -> None:
        self.trial = trial
        self.edit = edit
        self.before = before = trial.candidate
        self.morphology = before.language.morphology
        text = apply_replacements(before.text, edit)
        self.after = Candidate(before.source, before.language, text, 0.0, parent=before)

    @property
    def words(self) -> tuple[Word, ...]:
        return self.before.sentence.words

    @cached_property
    def changes(self) -> list[Change]:
        text = self.before.text
        worded = (one for one in self.edit if _letters(one.text) != _letters(text[slice(*one[:2])]))
        return [Change(one, covered[-1]) for one in worded if (covered := self._covered(one))]

    @cached_property
    def changed(self) -> set[int]:
        return {index for one in self.changes for index in self._covered(one.replacement)}

    @cached_property
    def anchor(self) -> int | None:
        return self.before.anchor(self.trial.word)

    @cached_property
    def english(self) -> list[Node]:
        return link(self.before.source)

    @cached_property
    def own(self) -> set[int]:
        """The English words for who or what is meant."""
        words, source = {self.trial.word, *self.trial.about}, self.before.source
        return words.union(*(source.children(at, "flat", "compound", "nmod:desc") for at in words))

    def translated_by(self, index: int) -> list[Node]:
        linked = {own for own, other in self.before.links if other == index}
        return [self.english[at] for at in sorted(linked | self._served(index))]

    def old_reading(self, index: int) -> Reading:
        return self.morphology.read(self.before.sentence, index)

    def new_reading(self, index: int) -> Reading:
        return self.morphology.read(self.after.sentence, self.moved(index))

    def new_word(self, index: int) -> Word:
        return self.after.sentence.words[self.moved(index)]

    def moved(self, index: int) -> int:
        """The place in the new sentence of a word, or of the last that replaces it."""
        end = self.words[index].end
        end = max([end, *(one.end for one in self.edit if one.start < end <= one.end)])
        end += _growth([one for one in self.edit if one.end <= end])
        words = enumerate(self.after.sentence.words)
        return max((at for at, word in words if word.start < end), default=0)

    def slot(self, replacement: Replacement, *, is_alone: bool = False) -> Slot:
        """A replacement's place, with the rest of the edit made around it or, if alone, not."""
        start, end, new = replacement
        rest = [] if is_alone else [one for one in self.edit if one != replacement]
        text, shift = (
            apply_replacements(self.before.text, rest),
            _growth([o for o in rest if o[0] < start]),
        )
        start, end = start + shift, end + shift
        return Slot(text[:start], text[start:end], new, text[end:])

    def _covered(self, replacement: Replacement) -> list[int]:
        start, end, _ = replacement
        return [at for at, word in enumerate(self.words) if start < word.end and word.start < end]

    def _served(self, index: int) -> set[int]:
        return {self.trial.word} if index == self.anchor else set()


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _growth(replacements: list[Replacement]) -> int:
    return sum(len(text) - (end - start) for start, end, text in replacements)
