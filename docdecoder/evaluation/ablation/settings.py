"""The settings that an ablation compares, one for each row."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from docdecoder.core.errors import UsageError, describe_unknown
from docdecoder.features.registry import feature_names
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.search.settings import OPERATIONS

SEED_ROW, FULL_ROW = "seed", "full"
Sweeps = Mapping[str, Sequence[float]]  # by feature


@dataclass(frozen=True)
class Setting:
    name: str
    options: DecoderOptions
    swept: Mapping[str, float] = field(default_factory=dict)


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
    sweeps: Sweeps,
    grid: bool = False,
    operations: Sequence[str] = (),
    greedy: bool = False,
) -> list[Setting]:
    """`seed` and `full`, then the sweeps, or without any a row for each feature switched off."""
    check_sweeps(sweeps, in_use)
    settings = [Setting(SEED_ROW, replace(options, steps=0)), Setting(FULL_ROW, options)]
    if grid and sweeps:
        points = [dict(zip(sweeps, point, strict=True)) for point in product(*sweeps.values())]
    else:
        points = [{name: value} for name, values in sweeps.items() for value in values]
    for point in points:
        name = " ".join(f"{feature}={value:g}" for feature, value in point.items())
        settings.append(Setting(name, with_weights(options, point), point))
    if not sweeps:
        features = (name for name in in_use if name != "seed")
        settings += [Setting(f"no {name}", with_weights(options, {name: 0})) for name in features]
    for operation in operations:
        if operation not in OPERATIONS:
            raise UsageError(describe_unknown("operation", operation, [*OPERATIONS, "all"]))
        off = replace(options, disabled_operations=(operation,))
        settings.append(Setting(f"no {operation}", off))
    if greedy:
        settings.append(Setting("greedy", replace(options, greedy=True)))
    return settings
