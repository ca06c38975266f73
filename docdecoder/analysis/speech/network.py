"""The speaker network: a conditional random field over each turn's speaker and listener.

A candidate is one of a window's people with one of the two genders, so "she said" speaks for
all women, and a reply shows who was spoken to. A small network scores each mention for each
turn near it, and each way in which the two roles may pass on from the turn before.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from docdecoder.analysis.coref.weights import load_network
from docdecoder.analysis.speech.windows import NAMELESS, RELATIONS, Window
from docdecoder.core.document import PersonGender

Array = Any  # NumPy's, or PyTorch's in training

GENDERS: tuple[PersonGender, ...] = ("female", "male")  # candidate = 2 * person + gender
# Who has the roles, if A spoke to B in the turn before. C and D are others.
MOVES = ("A to B", "B to A", "A to C", "B to C", "C to B", "C to A", "C to D")
MENTION_SCORES = 8  # for each role: salience, same person, same gender, and a factor on the person
_BOUND = 12.0  # of a score, in nats


class Layout(NamedTuple):
    turn_cues: Array  # [turns, cues] 1 for each that holds
    mention_cues: Array  # [mentions + 1, cues] the last row pads
    read: Array  # [turns, read] rows of the mentions
    relations: Array  # [turns, read, RELATIONS]
    same_person: Array  # [mentions + 1, candidates]
    same_gender: Array
    nameless: Array  # [turns, 2, candidates] how many unnamed people each stands for in each role
    log_counts: Array  # [people, 1] of their phrases


class Potentials(NamedTuple):
    """They may have a leading axis of windows."""

    fit: Array  # [turns, 2, candidates] as speaker and as listener
    entry: Array  # [turns, 2, candidates] the chance of being the one who joins in
    moves: Array  # [turns, MOVES] chances


class SpeakerNetwork:
    """An ensemble. Each weight has the members along its first axis."""

    def __init__(self, weights: Mapping[str, np.ndarray], cues: Sequence[Sequence[str]]) -> None:
        self._columns = [{name: at for at, name in enumerate(names)} for names in cues]
        self._members = [
            {name: array[number].astype(np.float32) for name, array in weights.items()}
            for number in range(len(weights["turn"]))
        ]

    def chances(self, window: Window, priors: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        """[turns, 2, people, genders]. `priors` are each candidate's chance of its gender.

        `allowed` has factors for what is known otherwise, [turns, 2, candidates].
        """
        layout = lay_out(window, *self._columns)
        members = [score(np, weights, layout, priors) for weights in self._members]
        fit, entry, moves = (np.stack(part).astype(float) for part in zip(*members, strict=True))
        pairs = posteriors(Potentials(fit * allowed, entry, moves)).mean(axis=1)
        roles = np.stack([pairs.sum(axis=-1), pairs.sum(axis=-2)], axis=1)
        return roles.reshape(len(roles), 2, -1, len(GENDERS))


@cache
def shipped_network() -> SpeakerNetwork:
    return load_network("models/speakers.safetensors", SpeakerNetwork)


def lay_out(
    window: Window, turn_columns: Mapping[str, int], mention_columns: Mapping[str, int]
) -> Layout:
    same_person = np.zeros((len(window.mentions) + 1, len(window.people), 2), np.float32)
    same_gender = np.zeros_like(same_person)
    for row, (mention, person) in enumerate(zip(window.mentions, window.persons, strict=True)):
        if is_gendered := mention.gender in GENDERS:
            same_gender[row] = [mention.gender == one for one in GENDERS]
        if person is not None:
            same_person[row, person] = same_gender[row, person] if is_gendered else 1
    nameless = np.zeros((len(window.turns), 2, len(window.people), 2), np.float32)
    nameless[1:, :, :NAMELESS] = 1
    # They are all alike, so they are numbered by their roles in the first turn.
    nameless[0, 0, 0] = nameless[0, 1, 1] = NAMELESS
    relations = np.zeros((*window.read.shape, RELATIONS), np.float32)
    np.put_along_axis(relations, window.relations, 1, axis=-1)
    return Layout(
        _indicators(window.turn_cues, turn_columns),
        _indicators([*window.mention_cues, ()], mention_columns),
        window.read,
        relations,
        same_person.reshape(len(same_person), -1),
        same_gender.reshape(len(same_gender), -1),
        nameless.reshape(len(nameless), 2, -1),
        np.log(np.maximum(window.counts, 1), dtype=np.float32)[:, None],
    )


def _indicators(rows: Sequence[Sequence[str]], columns: Mapping[str, int]) -> np.ndarray:
    matrix = np.zeros((len(rows), len(columns)), np.float32)
    for row, cues in enumerate(rows):
        matrix[row, [columns[name] for name in cues if name in columns]] = 1
    return matrix


def score(xp: Any, w: Mapping[str, Array], layout: Layout, priors: Array) -> Potentials:
    """`xp` is NumPy or PyTorch."""

    def bounded(scores: Array) -> Array:
        return _BOUND * xp.tanh(scores / _BOUND)

    hidden = (layout.mention_cues @ w["mention"])[layout.read] + layout.relations @ w["relation"]
    hidden = (hidden + (layout.turn_cues @ w["turn"])[:, None]).clip(0, None)
    scores = hidden @ w["pair"] + layout.relations @ w["direct"] + w["pair bias"]
    scores = bounded(scores).swapaxes(1, 2)  # [turns, scores, read]
    person, gender = layout.same_person[layout.read], layout.same_gender[layout.read]
    salience, as_person, as_gender = (xp.exp(scores[:, at : at + 2]) for at in (0, 2, 4))
    fit = (1 + as_person @ person + as_gender @ gender) * xp.exp(
        bounded(scores[:, 6:] @ person / 4)
    )

    # The more often somebody is mentioned, the more do the clues to their gender understate it.
    priors = priors.reshape(-1, 2) ** (1 + xp.exp(w["sharpness"]) * layout.log_counts)
    priors = (priors / priors.sum(-1)[:, None]).reshape(-1)
    own = bounded((layout.turn_cues @ w["gap"]).clip(0, None) @ w["move"])
    moves = xp.exp(own[:, 2:])
    entry = (salience @ person + xp.exp(own[:, :2, None]) * (layout.nameless + 1e-3)) * priors
    return Potentials(fit, entry / entry.sum(-1)[..., None], moves / moves.sum(-1)[..., None])


def different_people(candidates: int) -> np.ndarray:
    people = np.arange(candidates) // len(GENDERS)
    return (people[:, None] != people).astype(np.float32)


def advance(before: Array | None, own: Potentials, turn: int, different: Array) -> Array:
    """The forward step, from and to weights of [speaker, listener]. `before` sums to 1."""
    speaker, listener = own.entry[..., turn, 0, :, None], own.entry[..., turn, 1, None, :]
    pairs = speaker * listener
    if before is not None:
        moves, turned = _moves(own, turn), before.swapaxes(-1, -2)
        same, new_listener, new_speaker = (
            moves[at] * before + moves[at + 1] * turned for at in (0, 2, 4)
        )
        pairs = moves[6] * pairs + same
        pairs = pairs + new_listener @ different * listener + speaker * (different @ new_speaker)
    return pairs * _fit(own, turn, different)


def posteriors(own: Potentials) -> np.ndarray:
    """[turns, ..., speaker, listener], by the forward-backward algorithm."""
    different, count = different_people(own.fit.shape[-1]), own.fit.shape[-3]
    forward: list[np.ndarray] = []
    for turn in range(count):
        forward.append(_normalised(advance(forward[-1] if turn else None, own, turn, different)))
    backward = np.ones_like(forward[0])
    for turn in range(count - 1, 0, -1):
        speaker, listener = own.entry[..., turn, 0, :, None], own.entry[..., turn, 1, None, :]
        moves, after = _moves(own, turn), backward * _fit(own, turn, different)
        parts = after, after * listener @ different, different @ (speaker * after)
        kept, turned = (sum(moves[2 * n + at] * parts[n] for n in range(3)) for at in (0, 1))
        anew = moves[6] * (speaker * after * listener).sum((-1, -2), keepdims=True)
        backward = _normalised(kept + np.swapaxes(turned, -1, -2) + anew)
        forward[turn - 1] = _normalised(forward[turn - 1] * backward)
    return np.stack(forward)


def _moves(own: Potentials, turn: int) -> list[Array]:
    return [own.moves[..., turn, at, None, None] for at in range(len(MOVES))]


def _fit(own: Potentials, turn: int, different: Array) -> Array:
    return own.fit[..., turn, 0, :, None] * own.fit[..., turn, 1, None, :] * different


def _normalised(pairs: np.ndarray) -> Array:
    return pairs / pairs.sum((-1, -2), keepdims=True)
