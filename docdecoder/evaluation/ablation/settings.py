"""The settings that an ablation compares, one for each row."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from docdecoder.core.errors import UsageError, describe_unknown
from docdecoder.features.registry import document_feature_names, feature_names
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.search.settings import OPERATIONS

SEED_ROW, FULL_ROW, GREEDY_ROW = "seed", "full", "greedy"
Sweeps = Mapping[str, Sequence[float]]  # by feature


@dataclass(frozen=True)
class Setting:
    name: str
    options: DecoderOptions
    swept: Mapping[str, float] = field(default_factory=dict)
    alone: str | None = None  # the one document feature that is on


def parse_sweeps(texts: Iterable[str]) -> dict[str, list[float]]:
    """Read FEATURE=0,1,2."""
    sweeps = {}
    for text in texts:
        name, _, values = text.partition("=")
        try:
            numbers = [float(value) for value in values.split(",")]
        except ValueError:
            numbers = [math.nan]
        if not all(map(math.isfinite, numbers)):
            raise UsageError(f"--sweep takes FEATURE=NUMBER,NUMBER,..., not '{text}'")
        sweeps[name.strip()] = numbers
    return sweeps


def with_weights(options: DecoderOptions, weights: Mapping[str, float]) -> DecoderOptions:
    return replace(options, weights={**options.weights, **weights})


def check_sweeps(sweeps: Sweeps, in_use: Iterable[str]) -> None:
    known = {*feature_names(), *in_use}
    for name in sweeps:
        if name not in known:
            raise UsageError(describe_unknown("feature", name, known))


def plan_settings(
    options: DecoderOptions,
    in_use: Sequence[str],
    *,
    names: Sequence[str] = (),
    sweeps: Sweeps,
    grid: bool = False,
    operations: Sequence[str] = (),
    greedy: bool = False,
) -> list[Setting]:
    """Without `names` or sweeps, there is a row for each feature switched off.

    A document feature also gets one in which it is alone, as two may cover for each other.
    """
    check_sweeps(sweeps, in_use)
    for operation in operations:
        if operation not in OPERATIONS:
            raise UsageError(describe_unknown("operation", operation, [*OPERATIONS, "all"]))
    if grid and sweeps:
        points = [dict(zip(sweeps, point, strict=True)) for point in product(*sweeps.values())]
    else:
        points = [{name: value} for name, values in sweeps.items() for value in values]
    documentary = _document_features(in_use)
    features = [
        f"{kind} {name}"
        for name in (() if sweeps else in_use)
        for kind in ("no", "only")
        if name != "seed" and (kind == "no" or name in documentary)
    ]
    first = [SEED_ROW] if SEED_ROW in names or not names else []
    rows = [
        *(*first, FULL_ROW, *(names or features)),
        *(" ".join(f"{name}={value:.12g}" for name, value in point.items()) for point in points),
        *(f"no {operation}" for operation in operations),
        *([GREEDY_ROW] if greedy else []),
    ]
    return [_setting(name, options, in_use) for name in dict.fromkeys(rows)]


def _document_features(in_use: Sequence[str]) -> list[str]:
    return [name for name in document_feature_names() if name in in_use]


def _setting(name: str, options: DecoderOptions, in_use: Sequence[str]) -> Setting:
    if "=" in name:
        sweeps = parse_sweeps(name.split())
        check_sweeps(sweeps, in_use)
        if any(len(values) > 1 for values in sweeps.values()):
            raise UsageError(f"the row '{name}' has several values of one weight; use --sweep")
        point = {feature: values[0] for feature, values in sweeps.items()}
        return Setting(name, with_weights(options, point), point)
    documentary = _document_features(in_use)
    alone = {f"only {one}": one for one in documentary}
    if name in alone:
        others = {one: 0.0 for one in documentary if one != alone[name]}
        return Setting(name, with_weights(options, others), alone=alone[name])
    rows = {
        SEED_ROW: replace(options, steps=0),
        FULL_ROW: options,
        GREEDY_ROW: replace(options, greedy=True),
        **{f"no {one}": with_weights(options, {one: 0}) for one in (*feature_names(), *in_use)},
        **{f"no {one}": replace(options, disabled_operations=(one,)) for one in OPERATIONS},
    }
    if name not in rows:
        raise UsageError(describe_unknown("row", name, [*rows, *alone]))
    return Setting(name, rows[name])


def signature_differences(
    full: Mapping[str, Any], row: Mapping[str, Any]
) -> dict[str, tuple[Any, Any]]:
    """Each setting that differs, by its dotted name. A weight or share that is missing is 0."""
    found: dict[str, tuple[Any, Any]] = {}
    for key in dict.fromkeys([*full, *row]):
        old, new = full.get(key, 0), row.get(key, 0)
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            inner = signature_differences(old, new)
            found |= {f"{key}.{name}": pair for name, pair in inner.items()}
        elif old != new:
            found[key] = old, new
    return found
