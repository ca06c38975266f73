"""A sentence as the inflection rules see it: whole words, in lower case, with safe look-ups."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterator
from dataclasses import replace

from docdecoder.analysis.syntax import ROOT, Sentence, Word
from docdecoder.languages.forms import Number

QUOTES = frozenset("\"«»“”„‚‘'")
_OUTSIDE = Word("", 0, 0, upos="", deprel="")
_JOINERS = frozenset("-:*·_")


def normalize(form: str) -> str:
    return form.lower().replace("’", "'")


class View:
    """Parsers cut "l'", "Lehrer:in" and "sous-chef" in unforeseeable ways, so these are rejoined.

    Indices count the rejoined words; those outside the sentence give an empty word.
    """

    def __init__(self, sentence: Sentence) -> None:
        self.text = sentence.text
        pieces, last_pieces = self._split(sentence.words)
        runs: list[list[int]] = []
        for index, piece in enumerate(pieces):
            if runs and pieces[index - 1].end == piece.start and self._continues(pieces, index):
                runs[-1].append(index)
            else:
                runs.append([index])
        run_of = [place for place, run in enumerate(runs) for _ in run]
        self._places = [run_of[piece] for piece in last_pieces]
        self.words = [self._join(pieces, run, run_of) for run in runs]
        self.forms = [normalize(word.form) for word in self.words]
        self.neutral: set[int] = set()  # words in a neutral form; `forms` has the masculine
        self.numbers: dict[int, Number] = {}  # of the nouns whose number the English tells
        self.subjects: dict[int, bool] = {}  # whether a pronoun's English is a subject or an object
        self._children: dict[int, list[int]] = defaultdict(list)
        for index, word in enumerate(self.words):
            self._children[word.head].append(index)

    def _split(self, words: tuple[Word, ...]) -> tuple[list[Word], list[int]]:
        """The words cut into pieces, and the place of each word's last piece."""
        return list(words), list(range(len(words)))

    def _continues(self, words: list[Word], index: int) -> bool:
        """Whether a piece that touches the one before is part of the same word."""
        before, form = words[index - 1].form, self._with_next(words, index)
        if before in _JOINERS:
            inside = index > 1 and words[index - 2].end == words[index - 1].start
            return inside and form[0].isalpha() and words[index - 2].form[-1].isalnum()
        return form[0] in _JOINERS and before[-1].isalnum() and form[1:2].isalpha()

    def _with_next(self, words: list[Word], index: int) -> str:
        """A piece's form; a lone sign's with the piece that touches it."""
        word, following = words[index], words[index + 1 : index + 2]
        is_lone = word.form in _JOINERS and following and following[0].start == word.end
        return normalize(word.form + following[0].form if is_lone else word.form)

    def _join(self, pieces: list[Word], run: list[int], run_of: list[int]) -> Word:
        parts = [pieces[index] for index in run]
        if len(run) == 1 and (parts[0].head == ROOT or run_of[parts[0].head] == parts[0].head):
            return parts[0]  # as most are, and a copy takes time
        attached = [part for part in parts if part.head not in run] or parts
        main = max(attached, key=lambda part: (part.form[-1:].isalpha(), part.upos == "NOUN"))
        start, end = parts[0].start, parts[-1].end
        head = ROOT if main.head == ROOT or main.head in run else run_of[main.head]
        return replace(main, form=self.text[start:end], start=start, end=end, head=head)

    def __len__(self) -> int:
        return len(self.words)

    def locate(self, index: int) -> int:
        """The place here of one of the sentence's own words."""
        return self._places[index]

    def word(self, index: int) -> Word:
        return self.words[index] if 0 <= index < len(self.words) else _OUTSIDE

    def form(self, index: int) -> str:
        return self.forms[index] if 0 <= index < len(self.forms) else ""

    def upos(self, index: int) -> str:
        return self.word(index).upos

    def relation(self, index: int) -> str:
        """The dependency relation without its subtype."""
        return self.word(index).deprel.partition(":")[0]

    def head(self, index: int) -> int:
        return self.word(index).head

    def feature(self, index: int, name: str) -> str | None:
        return self.word(index).feats.get(name)

    def children(self, index: int, *relations: str) -> list[int]:
        found = self._children.get(index, []) if index != ROOT else []
        return [child for child in found if self.relation(child) in relations]

    def linked(self, indices: Collection[int], relation: str) -> list[int]:
        """The words that a relation ties to these: their dependents, and then their heads."""
        dependents = [child for at in indices for child in self.children(at, relation)]
        return dependents + [self.head(at) for at in indices if self.relation(at) == relation]

    def is_verb(self, index: int) -> bool:
        return self.upos(index) in ("VERB", "AUX")

    def is_capitalized(self, index: int) -> bool:
        return self.word(index).form[:1].isupper()

    def is_initial(self, index: int) -> bool:
        """Whether a capital here says nothing about the word."""
        before = self.form(index - 1)
        return not before or before in QUOTES or before[-1] in ".!?:¿¡–—-("

    def skip(self, index: int, passes: Callable[[int], bool], step: int = 1) -> int:
        """The first place from `index` on whose word does not pass."""
        while 0 <= index < len(self.words) and passes(index):
            index += step
        return index

    def find(self, forms: Container[str], start: int, stop: int) -> Iterator[int]:
        return (index for index in range(start, stop) if self.form(index) in forms)
