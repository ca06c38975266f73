"""A run of utterances with the people who may take part, as the speaker network reads it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.speech.cues import gap_cues, magnitude, mention_cues, turn_cues
from docdecoder.analysis.speech.mentions import LABELS, TalkMention
from docdecoder.analysis.speech.parties import Parties
from docdecoder.analysis.speech.turns import Turn
from docdecoder.analysis.syntax import WordRef

NAMELESS = 3  # the first of a window's people, who stand for all whom it does not name
_TURNS, _MARGIN = 28, 6  # that a window decides, and that it reads on each side of those
_MOST_NAMED = 13
# How many mentions a turn reads before it and from its start on, of each class.
_READ = {"anchor": (6, 5), "narrated": (9, 6), "spoken": (2, 4)}
MENTIONS_READ = sum(map(sum, _READ.values()))
# Each relation of a mention to a turn is a number from minus its limit to its limit.
_LIMITS = {
    "turns": 5,
    "paragraphs": 5,
    "sentences": 5,
    "words": 9,
    "rank": 9,
    "tags": 6,
    "beside tag": 3,
    "calls": 4,
}
RELATIONS = sum(2 * limit + 1 for limit in _LIMITS.values())
_LIMIT = np.array([*_LIMITS.values()])
_ZERO = np.cumsum(2 * _LIMIT + 1) - _LIMIT - 1
LEVEL = dict(zip(_LIMITS, _ZERO.tolist(), strict=True))  # where each relation's 0 is numbered
_NOT = 99  # for a relation that does not hold, as "tags" for a mention that is no tag's subject


class Window(NamedTuple):
    turns: Sequence[Turn]
    decided: range  # of the turns
    people: Sequence[Referent]
    counts: Sequence[int]  # of the phrases for each of them in the document
    mentions: Sequence[TalkMention]
    persons: Sequence[int | None]  # of each mention, as an index into `people`
    turn_cues: Sequence[Sequence[str]]
    mention_cues: Sequence[Sequence[str]]
    read: np.ndarray  # [turns, MENTIONS_READ] indices into `mentions`, or -1
    relations: np.ndarray  # [turns, MENTIONS_READ, relations] each below RELATIONS


class Talk:
    """All the utterances of one level of a document: its lines, or its quotations."""

    def __init__(
        self, turns: Sequence[Turn], mentions: Sequence[TalkMention], parties: Parties
    ) -> None:
        self._turns, self._mentions, self._parties = turns, mentions, parties
        text = parties.text
        self._words_before = list(accumulate(map(len, text.trees), initial=0))
        self._starts = [turn.words[0] for turn in turns]
        self._numbers = {turn: number for number, turn in enumerate(turns)}
        self._cues = [turn_cues(text, turn) for turn in turns]
        self._tagged: dict[WordRef, list[int]] = {}  # by the speaker's word
        self._tags: dict[int, list[int]] = {}  # by the verb's sentence
        for number, tag in enumerate(turn.attribution for turn in turns):
            if tag:
                self._tagged.setdefault(tag.speaker.ref, []).append(number)
                self._tags.setdefault(tag.verb.sentence, []).append(number)
        self._classes: dict[str, list[int]] = {name: [] for name in _READ}
        for index, one in enumerate(mentions):
            is_anchor = one.kind in (*LABELS, "vocative") or one.word in self._tagged
            self._classes["anchor" if is_anchor else one.kind].append(index)

    def windows(self) -> Iterator[Window]:
        count = len(self._turns)
        if count <= _TURNS + 2 * _MARGIN:
            yield from [self._window(range(count), range(count))] if count else ()
            return
        for first in range(0, count, _TURNS):
            start, stop = max(first - _MARGIN, 0), min(first + _TURNS, count)
            numbers = range(start, min(stop + _MARGIN, count))
            yield self._window(numbers, range(first - start, stop - start))

    def _window(self, numbers: range, decided: range) -> Window:
        near = [list(self._near(number)) for number in numbers]
        indices = sorted({index for own in near for index, _ in own})
        columns = {index: column for column, index in enumerate(indices)}
        read = np.full((len(numbers), MENTIONS_READ), -1)
        relations = np.zeros((*read.shape, len(_LIMITS)), int)
        for row, (number, own) in enumerate(zip(numbers, near, strict=True)):
            for column, (index, rank) in enumerate(own):
                read[row, column] = columns[index]
                relations[row, column] = self._relations(number, self._mentions[index], rank)
        mentions = [self._mentions[index] for index in indices]
        persons = [one.party and self._parties.evidence.person(one.party) for one in mentions]
        people = [self._parties.somebody() for _ in range(NAMELESS)]
        people += self._likeliest(mentions, persons)
        places = {person: place for place, person in enumerate(people)}
        speaking = Counter(p for one, p in zip(mentions, persons, strict=True) if self._speaks(one))
        counts = Counter(persons)
        mention_rows = [
            [
                *mention_cues(self._parties.text, one),
                f"mentioned {magnitude(counts[person] - 1)}",
                f"speaks {magnitude(speaking[person] - self._speaks(one))}",
                f"named {bool(person and person.name)}",
                f"gendered {bool(one.gender)} and elsewhere {bool(person and person.gender)}",
            ]
            for one, person in zip(mentions, persons, strict=True)
        ]
        speakers = [
            {persons[columns[index]] for index, _ in own if self._speaks(self._mentions[index])}
            for own in near
        ]
        turn_rows = [
            [*self._turn_cues(number), f"speakers {min(len(own), 5)}"]
            for number, own in zip(numbers, speakers, strict=True)
        ]
        return Window(
            [self._turns[number] for number in numbers],
            decided,
            people,
            [len(one.phrases) for one in people],
            mentions,
            [places.get(person) if person else None for person in persons],
            turn_rows,
            mention_rows,
            read,
            (relations.clip(-_LIMIT, _LIMIT) + _ZERO).astype(np.uint8),
        )

    def _speaks(self, mention: TalkMention) -> bool:
        return mention.kind == "label" or mention.word in self._tagged

    def _likeliest(
        self, mentions: Sequence[TalkMention], persons: Sequence[Referent | None]
    ) -> list[Referent]:
        """All who have a label or a tag, and as many others as there is room for."""
        weights = {"vocative": 10, "narrated": 3, "spoken": 1}
        scores: Counter[Referent] = Counter()
        speakers = {}
        for mention, person in zip(mentions, persons, strict=True):
            if person and (mention.kind in LABELS or self._speaks(mention)):
                speakers[person] = True
            elif person:
                scores[person] += weights[mention.kind] * (2 if person.name else 1)
        others = [one for one, _ in scores.most_common() if one not in speakers]
        return [*speakers, *others[: max(_MOST_NAMED - len(speakers), 0)]]

    def _near(self, number: int) -> Iterator[tuple[int, int]]:
        """The mentions that a turn reads, each with how many of its class away it is."""
        for name, (before, after) in _READ.items():
            own = self._classes[name]
            place = bisect_left(own, self._starts[number], key=lambda at: self._mentions[at].word)
            for at in range(max(place - before, 0), min(place + after, len(own))):
                yield own[at], at - place + (at >= place)

    def _relations(self, number: int, mention: TalkMention, rank: int) -> list[int]:
        """In the order of `_LIMITS`."""
        turn, word = self._turns[number], mention.word
        edge = min(max(word, turn.words[0]), turn.words[-1])
        if mention.turn in self._numbers:
            turns = self._numbers[mention.turn] - number
        else:
            following = bisect_left(self._starts, word)
            turns = following - number - (following <= number)
        words = self._offset(word) - self._offset(edge)
        tags, beside = (
            min((one - number for one in own), key=abs, default=_NOT)
            for own in (self._tagged.get(word, ()), self._tags.get(word.sentence, ()))
        )
        return [
            turns,
            mention.turn.segment - turn.segment,
            word.sentence - edge.sentence,
            magnitude(abs(words)) * (1 if words > 0 else -1),
            rank,
            tags if tags == _NOT else min(tags, _LIMITS["tags"] - 1),
            beside if mention.kind == "narrated" else _NOT,
            min(turns, _LIMITS["calls"] - 1) if mention.kind == "vocative" else _NOT,
        ]

    def _offset(self, word: WordRef) -> int:
        return self._words_before[word.sentence] + word.word

    def _turn_cues(self, number: int) -> Iterator[str]:
        yield from self._cues[number]
        if not number:
            yield "first"
            return
        before, turn = self._turns[number - 1 : number + 1]
        yield from (f"before: {cue}" for cue in self._cues[number - 1])
        between = self._offset(turn.words[0]) - self._offset(before.words[-1])
        yield from gap_cues(before, turn, between)
