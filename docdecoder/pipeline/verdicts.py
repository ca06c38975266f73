"""A finding's id, and the user's verdict on it.

A verdict belongs to a document, an English word and a kind of finding. So an id is four hashes: of
the file's name; of the document's id, the word and the kind; of the words before; of those after.
A verdict still applies when the words on one side have changed.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import accumulate

import regex

from docdecoder.analysis.syntax import WordRef
from docdecoder.pipeline.passage import Passage
from docdecoder.pipeline.propose.proposals import UNGRAMMATICAL, Proposal
from docdecoder.pipeline.tasks import Task

_NEIGHBOURS = 4  # words on each side, within the sentence or beyond it
_NAME, _WHAT, _BEFORE, _AFTER = slice(0, 3), slice(3, 8), slice(8, 12), slice(12, 16)
_NAMELESS = "000"  # a text that comes from no file may be any file's
_RELEASED_DIGITS = 12  # of the ids of 117be32
_WORD_OR_SIGN = regex.compile(r"[\p{L}\p{M}\p{N}]+['’]?|\X")


def digest(value: object, digits: int) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=6).hexdigest()[:digits]


class Verdicts:
    def __init__(self, task: Task, passage: Passage) -> None:
        self._task = task
        self._passage = passage
        self._name = digest(task.name, 3) if task.name else _NAMELESS
        self._ids = cache(self._id)
        self.take(task.decisions)

    def take(self, accepts: Mapping[str, bool]) -> None:
        """The verdicts that hold from now on, by id."""
        self._accepts = accepts
        self._index: _Index | None = None

    def attach(self, proposal: Proposal) -> None:
        """An ungrammatical edit is another finding, since nobody has been shown the edit."""
        sentence, released = proposal.word.sentence, []
        if self._known.has_released and proposal.obstacle != UNGRAMMATICAL:
            texts = (
                self._passage.as_written(sentence, one) for one in (proposal.before, proposal.after)
            )
            name = (*self.sentence_name(sentence), *_changed_words(*texts))
            released = [(*name, word) for word in proposal.words]
        kind = proposal.kind + " unmended" * (proposal.obstacle == UNGRAMMATICAL)
        words = [WordRef(sentence, word) for word in proposal.words]
        proposal.id, proposal.accepted = self.find(words, kind, released)

    def find(
        self, words: Sequence[WordRef], kind: str, released: Iterable[object] = ()
    ) -> tuple[str, bool | None]:
        """A finding's id and verdict. One that has a verdict keeps the id that it was given under.

        `released` is what 117be32 hashed for its id, since its decisions files hold nothing else.
        """
        ids = [self._ids(word, kind) for word in words]
        near = (one for id in ids for side in (_BEFORE, _AFTER) for one in self._near(id, side))
        for id in (*ids, *near, *(digest(one, _RELEASED_DIGITS) for one in released)):
            if id in self._accepts:
                return id, self._accepts[id]
        return ids[0], None

    def sentence_name(self, index: int) -> tuple[str, int]:
        """Its text, and which of the sentences with that text it is."""
        return self._sentence_names[index]

    @cached_property
    def sentence_ids(self) -> list[str]:
        """Under these the user's own translations are kept."""
        document = self._task.document.id
        return [self._name + digest((document, *one), 12) for one in self._sentence_names]

    def typed_ids(self, given: Iterable[str]) -> dict[int, str]:
        """Those of some ids that are this document's sentences', by the sentence's index."""
        own = ((self._sentence_at.get(id[_NAME.stop :]), id) for id in filter(self._is_own, given))
        return {index: id for index, id in own if index is not None}

    @cached_property
    def _sentence_at(self) -> dict[str, int]:
        return {id[_NAME.stop :]: index for index, id in enumerate(self.sentence_ids)}

    def _is_own(self, id: str) -> bool:
        return id[_NAME] in (self._name, _NAMELESS) or self._name == _NAMELESS

    def _id(self, place: WordRef, kind: str) -> str:
        form, before, after = self._context(place)
        what = digest((self._task.document.id, form, kind), 5)
        return self._name + what + digest(before, 4) + digest(after, 4)

    def _near(self, id: str, side: slice) -> list[str]:
        alike = self._known.by_what.get(id[_WHAT], ())
        return [one for one in alike if one[side] == id[side] and self._is_own(one)]

    @property
    def _known(self) -> "_Index":
        """Most strings of a catalogue have no finding, and never need it."""
        self._index = self._index or _Index(self._accepts)
        return self._index

    def _context(self, place: WordRef) -> tuple[str, object, object]:
        """Each side is numbered where it recurs, so that either tells the word from all others."""
        if not 0 <= place.word < len(self._passage.sentences[place.sentence].words):
            return "", place, place
        at = self._words_before[place.sentence] + place.word
        before, after = zip(self._sides(at), self._recurrences[at], strict=True)
        return self._forms[at], before, after

    def _sides(self, at: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        before = self._forms[max(at - _NEIGHBOURS, 0) : at + 1]
        return ("before", *before), ("after", *self._forms[at : at + 1 + _NEIGHBOURS])

    @cached_property
    def _forms(self) -> list[str]:
        return [word.form.lower() for one in self._passage.sentences for word in one.words]

    @cached_property
    def _words_before(self) -> list[int]:
        return list(accumulate((len(one.words) for one in self._passage.sentences), initial=0))

    @cached_property
    def _recurrences(self) -> list[tuple[int, int]]:
        seen: Counter[tuple[str, ...]] = Counter()
        counts = []
        for before, after in map(self._sides, range(len(self._forms))):
            seen.update((before, after))
            counts.append((seen[before], seen[after]))
        return counts

    @cached_property
    def _sentence_names(self) -> list[tuple[str, int]]:
        seen: Counter[str] = Counter()
        names = []
        for text in map(self._passage.source_as_written, range(len(self._passage.units))):
            seen[text] += 1
            names.append((text, seen[text]))
        return names


class _Index:
    def __init__(self, ids: Collection[str]) -> None:
        self.has_released = any(len(id) == _RELEASED_DIGITS for id in ids)
        self.by_what: dict[str, list[str]] = defaultdict(list)
        for id in ids:
            self.by_what[id[_WHAT]].append(id)


def _changed_words(before: str, after: str) -> tuple[str, str]:
    """As the ids of 117be32 have them. Any change here would lose its users their decisions."""
    old, new = _WORD_OR_SIGN.findall(before), _WORD_OR_SIGN.findall(after)
    runs: list[tuple[int, int, int, int]] = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if tag != "equal":
            if runs and not "".join(old[runs[-1][1] : start]).strip():
                start, _, new_start, _ = runs.pop()
            runs.append((start, end, new_start, new_end))
    return (
        " … ".join("".join(old[start:end]).strip() for start, end, _, _ in runs),
        " … ".join("".join(new[start:end]).strip() for _, _, start, end in runs),
    )
