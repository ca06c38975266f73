"""Slips of register in talk that names no speakers, told by the lines around them."""

import json
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from docdecoder.core.locations import shipped
from docdecoder.features.address.sites import Site

_NEIGHBOURS = 5  # sites on each side
_FARTHEST = 20  # sentences


class Suspect(NamedTuple):
    site: Site
    evidence: Site  # the nearest in the other register
    signals: Mapping[str, float]

    @property
    def probability(self) -> float:
        weights = _weights()
        return 1 / (1 + math.exp(-sum(weights[k] * value for k, value in self.signals.items())))


@cache
def _weights() -> Mapping[str, float]:
    stored = json.loads(shipped("models/address.json").read_text(encoding="utf-8"))
    weights: Mapping[str, float] = stored["weights"]
    return weights


def find_suspects(sites: Sequence[Site], plurals: Collection[int]) -> Iterator[Suspect]:
    """Each site near one in the other register. `plurals` are sentences said to several people."""
    talk = [one for one in sites if one.exchange.scene is not None]
    talk = [one for one in talk if one.word.sentence not in plurals]
    scenes = [list(run) for _, run in groupby(talk, lambda one: one.exchange.scene)]
    sides = [(own[at], *_sides(own, at)) for own in scenes for at in range(len(own))]
    lone = [_is_lone(*one) for one in sides]
    for (site, before, after), is_lone in zip(sides, lone, strict=True):
        others = [one for one in (*before, *after) if one.register != site.register]
        if others:
            signals = _signals(site, before, after)
            # A draft that wavers elsewhere has earned less trust.
            signals["wavering"] = math.log((sum(lone) - is_lone + 1 / 2) / (len(talk) + 10))
            nearest = min(others, key=lambda one: abs(one.word.sentence - site.word.sentence))
            yield Suspect(site, nearest, signals)


def _sides(scene: Sequence[Site], at: int) -> tuple[list[Site], list[Site]]:
    """The sites before and after one, the nearest first."""

    def near(sites: Sequence[Site]) -> list[Site]:
        own = scene[at].word.sentence
        return [one for one in sites if abs(one.word.sentence - own) <= _FARTHEST]

    before = scene[max(at - _NEIGHBOURS, 0) : at][::-1]
    return near(before), near(scene[at + 1 : at + 1 + _NEIGHBOURS])


def _is_lone(site: Site, before: Sequence[Site], after: Sequence[Site]) -> bool:
    return bool(before and after) and site.register not in (before[0].register, after[0].register)


def _signals(site: Site, before: Sequence[Site], after: Sequence[Site]) -> dict[str, float]:
    def against(one: Site) -> int:
        return 1 if one.register != site.register else -1

    around = [*before, *after]
    nearest = [*before[:1], *after[:1]]
    return {
        "bias": 1.0,
        "lone": _is_lone(site, before, after),
        "nearest": sum(
            against(one) / math.sqrt(abs(one.word.sentence - site.word.sentence) or 1)
            for one in nearest
        ),
        "second nearest": sum(map(against, [*before[1:2], *after[1:2]])),
        "others": math.log1p(sum(against(one) > 0 for one in around)),
        "alike": math.log1p(sum(against(one) < 0 for one in around)),
        "called so": site.exchange.called == site.register,
        "unsure": 1 - site.certainty,
    }
