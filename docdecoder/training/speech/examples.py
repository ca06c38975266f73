"""Which of a window's candidates and moves agree with a corpus's labels."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.speech.conversation import Known
from docdecoder.analysis.speech.network import GENDERS, MOVES
from docdecoder.analysis.speech.turns import Turn
from docdecoder.analysis.speech.windows import Window
from docdecoder.training.speech.excerpts import Analysed, Character, Said


class Example(NamedTuple):
    window: Window
    known: Known
    right: np.ndarray  # [turns, 2, candidates]
    right_moves: np.ndarray  # [turns, MOVES]


def is_named(person: Referent, character: Character) -> bool:
    aliases = (set(one.lower().split()) for one in character.aliases)
    fits = None in (person.gender, character.gender) or person.gender == character.gender
    return bool(person.name) and fits and any(set(person.name) <= one for one in aliases)


def find_examples(excerpt: Analysed) -> Iterator[Example]:
    for window, known in excerpt.cast.participants.conversation.windows:
        said = [_said(turn, excerpt) for turn in window.turns]
        rows = _identities(window, said)
        identified = {row for own in rows.values() for row in own}
        # Whoever the window does not identify may be any of its people who has no name.
        free = [r for r, one in enumerate(window.people) if r not in identified and not one.name]
        right = np.ones((len(said), 2, len(window.people), len(GENDERS)), bool)
        moves = np.ones((len(said), len(MOVES)), bool)
        for at, own in enumerate(said):
            for role, characters in enumerate(([own.speaker], own.listeners) if own else ()):
                right[at, role] = not characters
                for one in characters:
                    genders = [one.gender in (None, gender) for gender in GENDERS]
                    right[at, role, rows.get(one, free)] |= genders
            # Between people without names, only the move tells who is who.
            before = said[at - 1] if at else None
            if own and before and not (own.speaker in rows and before.speaker in rows):
                moves[at] = _moves(before, own)
        if any(said):
            yield Example(window, known, right.reshape(len(said), 2, -1), moves)


def _said(turn: Turn, excerpt: Analysed) -> Said | None:
    return excerpt.said.get(turn.words[len(turn.words) // 2])


def _identities(window: Window, said: Sequence[Said | None]) -> Mapping[Character, list[int]]:
    """The people who are each character, by their names or by the tags and labels of turns."""
    rows = defaultdict(list)
    for character in {one for own in said if own for one in (own.speaker, *own.listeners)}:
        for row, person in enumerate(window.people):
            if is_named(person, character):
                rows[character].append(row)
    for turn, own in zip(window.turns, said, strict=True):
        tag = turn.attribution.speaker if turn.attribution else None
        for mention, place in zip(window.mentions, window.persons, strict=True):
            is_label = mention.kind == "label" and mention.turn is turn
            is_tag = tag is not None and mention.phrase is tag and tag.animacy != "thing"
            if own and place and (is_label or (is_tag and not window.people[place].name)):
                rows[own.speaker].append(place)
    return rows


def _moves(before: Said, own: Said) -> list[bool]:
    def listeners(said: Said, other: Said) -> Collection[Character | None]:
        return said.listeners or {None, other.speaker} - {said.speaker}

    found = set()
    for earlier in listeners(before, own):
        letters = {earlier: "B", before.speaker: "A"}
        speaker = letters.get(own.speaker, "C")
        for listener in listeners(own, before):
            letter = letters.get(listener, "D" if speaker == "C" else "C")
            found.add(f"{speaker} to {letter}")
    return [move in found for move in MOVES]
