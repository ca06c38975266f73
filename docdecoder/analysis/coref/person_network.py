"""The network by which each mention of a passage points to another of the same person, or to none.

It scores all pairs twice. The second round sees where the other mentions pointed in the first,
so that one whom "he" stands for is no match for "she".
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from docdecoder.analysis.coref.scenes import DESCRIBES, DISJOINT, KINDS, Scene, pair_cues

Array = Any  # NumPy's, or PyTorch's in training

# What a mention points to: a word that shows its gender, the noun or name that it stands for,
# and any earlier mention.
GENDER, NOUN, EARLIER = range(3)
HEADS = 8  # bilinear scores of a pair
_EXCLUDED = -1e4
_PRONOUN, _NAME = KINDS.index("pronoun"), KINDS.index("name")


class Layout(NamedTuple):
    """What the network knows of a scene without the encoder."""

    cues: Array  # [mentions, cues] 1 for each that holds
    pairs: Array  # [mentions, mentions, planes] see `pair_cues`
    allowed: Array  # [pointers, mentions, mentions + 1] the last column is for none
    same_referent: Array  # [mentions, mentions] each row sums to 1
    same_gender: Array  # [mentions, mentions]
    other_gender: Array
    is_pronoun: Array  # [mentions, 1]


class PersonNetwork:
    """Two ensembles: "parse" has only cues, and "encoder" has the encoder's reading too.

    A weight is named by its ensemble and its part, and has the members along its first axis.
    """

    def __init__(self, weights: Mapping[str, np.ndarray], cues: Sequence[str]) -> None:
        self.mean, self.deviation = weights["mean"], weights["deviation"]
        self.cue_columns = {name: column for column, name in enumerate(cues)}
        self.members: dict[str, dict[int, dict[str, np.ndarray]]] = {"parse": {}, "encoder": {}}
        for name in weights.keys() - {"mean", "deviation"}:
            ensemble, part = name.split(".")
            for number, array in enumerate(weights[name].astype(np.float32)):
                self.members[ensemble].setdefault(number, {})[part] = array

    def chances(
        self, scene: Scene, reading: tuple[np.ndarray, np.ndarray] | None = None
    ) -> np.ndarray:
        """[pointers, mentions, mentions + 1]. `reading` has the states and fills of `point`."""
        if reading is None:
            members, inputs = self.members["parse"], unread(scene)
        else:
            members = self.members["encoder"]
            inputs = (reading[0] - self.mean) / self.deviation, reading[1]
        layout = lay_out(scene, self.cue_columns)
        return np.mean([np.exp(point(np, w, *inputs, layout)[-1]) for w in members.values()], 0)


def unread(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """States and fills that say nothing."""
    count = len(scene.spans)
    return np.zeros((count, 1), np.float32), np.zeros((count, count), np.float32)


def lay_out(scene: Scene, cue_columns: Mapping[str, int]) -> Layout:
    kinds, referents, genders = map(np.array, (scene.kinds, scene.referents, scene.genders))
    order = np.arange(len(kinds))
    cues = np.zeros((len(kinds), len(cue_columns)), np.float32)
    for row, own in enumerate(scene.cues):
        cues[row, [cue_columns[name] for name in own if name in cue_columns]] = 1
    are_known = np.outer(genders, genders) > 0
    differ = are_known & (genders[:, None] != genders)
    is_pronoun = (kinds == _PRONOUN)[:, None]
    allowed = np.stack(
        [
            (genders[:, None] == 0) & (genders > 0),
            np.where(is_pronoun, kinds != _PRONOUN, (kinds == _NAME) & (kinds[:, None] != _NAME)),
            order < order[:, None],
        ]
    )
    same = referents[:, None] == referents
    for row, column, tie in scene.ties:
        # "She thanked the cook", "the cook is not my aunt"
        if tie == DISJOINT or (tie == DESCRIBES and not same[row, column]):
            allowed[:, row, column] = allowed[:, column, row] = False
    return Layout(
        cues,
        pair_cues(scene),
        np.pad(allowed & ~differ, ((0, 0), (0, 0), (0, 1)), constant_values=True),
        (same / same.sum(axis=1, keepdims=True)).astype(np.float32),
        (are_known & ~differ).astype(np.float32),
        differ.astype(np.float32),
        is_pronoun.astype(np.float32),
    )


def point(
    xp: Any, w: Mapping[str, Array], states: Array, fills: Array, layout: Layout
) -> tuple[Array, Array]:
    """Each round's log chances, [pointers, mentions, mentions + 1].

    `xp` is NumPy or PyTorch. `states` are the encoder's, standardised, [mentions, hidden], and
    `fills` its scores for each mention in the place of each other, [mentions, mentions].
    """
    count, width = states.shape
    own = xp.tanh(states @ w["state"] + layout.cues @ w["cues"])
    queries, keys = (
        (states @ w[name]).reshape(count, HEADS, -1).swapaxes(0, 1) for name in ("query", "key")
    )
    fills = xp.where(layout.is_pronoun.T > 0, _EXCLUDED, fills)
    fills = layout.is_pronoun * (1 + _log_softmax(xp, fills).clip(-10, 0) / 5)
    planes = [*(queries @ keys.swapaxes(1, 2) / 4), states @ states.T / width, fills]
    pairs = (own @ w["from"])[:, None] + own @ w["to"] + (own[:, None] * own) @ w["both"]
    pairs = pairs + w["pairs"][layout.pairs].sum(2) + _both_ways(xp, planes) @ w["planes"]
    hidden = pairs.clip(0, None)
    nobody = own @ w["none"]
    first = _chances(xp, hidden @ w["first"], nobody[:, :3], layout)

    gender, noun, earlier = xp.exp(first[..., :-1])
    linked = (earlier + earlier.T + noun + noun.T + gender + gender.T).clip(0, 1)
    shared = layout.same_referent
    paths = [gender, noun, earlier, linked @ linked, noun @ noun.T, noun @ gender, noun @ shared]
    for genders in (layout.same_gender, layout.other_gender):
        paths += [gender @ genders, shared @ gender @ genders, genders @ noun @ shared]
    paths = [xp.tanh(path) for path in paths]
    hidden = (hidden @ w["again"] + pairs + _both_ways(xp, paths) @ w["paths"]).clip(0, None)
    return first, _chances(xp, hidden @ w["second"], nobody[:, 3:], layout)


def _both_ways(xp: Any, planes: list[Array]) -> Array:
    return xp.stack([*planes, *(plane.T for plane in planes)], -1)


def _chances(xp: Any, scores: Array, nobody: Array, layout: Layout) -> Array:
    scores = xp.moveaxis(xp.concatenate([scores, nobody[:, None]], 1), -1, 0)
    return _log_softmax(xp, xp.where(layout.allowed, scores, _EXCLUDED))


def _log_softmax(xp: Any, scores: Array) -> Array:
    scores = scores - xp.amax(scores, -1)[..., None]
    return scores - xp.log(xp.exp(scores).sum(-1))[..., None]
