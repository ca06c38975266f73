"""Profiles: feature weights, search settings and the choice of method, in TOML."""

import math
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

import tomlkit

from docdecoder.core.errors import UsageError, describe_unknown
from docdecoder.core.files import FilePath, atomic_output
from docdecoder.core.locations import shipped
from docdecoder.features.method import Method
from docdecoder.features.registry import feature_names
from docdecoder.formats.side.toml import TomlFile

PROFILE_VERSION = 1
DEFAULT_PROFILE = "default"
_KEYS = ("version", "extends", "scale", "weights", "search", "method")
_ANTECEDENT_SOURCES = ("latent", "resolver", "single")
_MOST_FILES = 16  # that extend one another

# A pair is a tuned profile, and the one that is run on its system's weights.
ProfileChoice = FilePath | tuple[FilePath, ...]


@dataclass(frozen=True)
class Profile:
    name: str
    weights: Mapping[str, float] = field(default_factory=dict)  # what is not named weighs 0
    search: Mapping[str, Any] = field(default_factory=dict)  # fields of SearchSettings
    method: Method = field(default_factory=Method)
    scale: float | None = None  # what a nat is worth in the seed's scores
    # Without a scale, it follows from these: the weights before anything overrode them.
    tuned_weights: Mapping[str, float] = field(default_factory=dict)
    files: tuple[Path, ...] = ()  # the user's own

    def with_weights(self, weights: Mapping[str, float]) -> Self:
        for name, weight in weights.items():
            if not _is_finite_number(weight):
                raise UsageError(f"the weight of '{name}' must be a finite number, not {weight}")
        return replace(self, weights={**self.weights, **weights})


def shipped_profiles() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped("features/profiles").glob("*.toml"))}


def load_profile(choice: ProfileChoice) -> Profile:
    """A shipped profile by its name, or a file."""
    if isinstance(choice, tuple):
        return load_profile(choice[0]) if len(choice) == 1 else _on_tuned_weights(choice)
    known = shipped_profiles()
    path = known.get(str(choice), Path(choice))
    if not path.suffix and not path.exists():
        raise UsageError(describe_unknown("profile", str(choice), known))
    return replace(_read_profile(path, ()), name=str(choice))


def _on_tuned_weights(names: tuple[FilePath, ...]) -> Profile:
    profiles, features = list(map(load_profile, names)), feature_names()
    lent = {n: w for one in profiles[:1] for n, w in one.weights.items() if n not in features}
    if len(profiles) != 2 or not lent:
        raise UsageError(
            "give one --profile, or two: first a system's tuned weights, then the profile to run"
            " on them. To combine others, let one file extend the other"
        )
    tuned, own = profiles
    return replace(
        own,
        name=f"{own.name} on {tuned.name}",
        weights={**own.weights, **lent},
        scale=tuned.scale,
        tuned_weights=tuned.tuned_weights,
        files=(*tuned.files, *own.files),
    )


def _read_profile(path: Path, extended_by: tuple[Path, ...]) -> Profile:
    source = _ProfileFile(path)
    base = _read_base(source, (*extended_by, path.resolve()))
    weights = {**base.weights, **source.weights()}
    return Profile(
        name=str(path),
        weights=weights,
        search={**base.search, **source.section("search")},
        method=source.method(base.method),
        scale=source.scale() or base.scale,
        tuned_weights=base.tuned_weights if base.files else weights,
        files=() if path in shipped_profiles().values() else (*base.files, path),
    )


def _read_base(source: "_ProfileFile", chain: tuple[Path, ...]) -> Profile:
    known, name = shipped_profiles(), source.table.get("extends", DEFAULT_PROFILE)
    if not isinstance(name, str):
        raise source.error("extends", "'extends' must name one profile or file")
    if not name:
        return Profile("")
    path = known.get(name, source.folder / name)
    if not os.path.isfile(path):  # noqa: PTH113, since Path raises for an impossible name
        cause = (
            f"there is no file {path}" if path.suffix else describe_unknown("profile", name, known)
        )
        raise source.error("extends", cause)
    if path.resolve() in chain:
        raise source.error("extends", f"{name} extends this profile in its turn")
    if len(chain) >= _MOST_FILES:
        raise source.error("extends", f"more than {_MOST_FILES} profiles extend one another")
    return _read_profile(path, chain)


def save_profile(path: FilePath, profile: Profile, comment: str = "") -> None:
    """Write a profile whole, so that it does not change with the shipped ones."""
    table = {
        "version": PROFILE_VERSION,
        "extends": "",
        **({} if profile.scale is None else {"scale": profile.scale}),
        "weights": {name: float(weight) for name, weight in profile.weights.items()},
        "search": profile.search,
        "method": asdict(profile.method),
    }
    header = "".join(f"# {line}\n" for line in comment.splitlines())
    with atomic_output(path) as out:
        out.write((header + tomlkit.dumps(table)).encode())


class _ProfileFile(TomlFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.folder = path.parent
        self.check_version("profile", PROFILE_VERSION, _KEYS)

    def weights(self) -> dict[str, float]:
        weights = self.section("weights")
        for name, weight in weights.items():
            if not _is_finite_number(weight):
                raise self.error(name, f"the weight of '{name}' must be a finite number")
        return {name: float(weight) for name, weight in weights.items()}

    def scale(self) -> float | None:
        scale = self.table.get("scale")
        if scale is not None and not (_is_finite_number(scale) and scale > 0):
            raise self.error("scale", "'scale' must be a number above 0")
        return scale

    def method(self, base: Method) -> Method:
        settings = self.section("method")
        names = [setting.name for setting in fields(Method)]
        for key, value in settings.items():
            if key not in names:
                raise self.error(key, describe_unknown("key", key, names))
            expected = type(getattr(base, key))
            if type(value) is not expected:
                raise self.error(key, f"'{key}' must be of type {expected.__name__}")
        for key in ("pronoun_network", "forms"):
            if settings.get(key):
                settings[key] = str((self.folder / settings[key]).resolve())
        method = replace(base, **settings)
        if method.beam < 1:
            raise self.error("beam", "'beam' must be at least 1")
        if method.antecedents not in _ANTECEDENT_SOURCES:
            cause = describe_unknown("source", method.antecedents, _ANTECEDENT_SOURCES)
            raise self.error("antecedents", cause)
        return method


def _is_finite_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)
