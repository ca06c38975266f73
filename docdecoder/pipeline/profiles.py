"""Profiles: feature weights, search settings and the choice of method, in TOML."""

import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import tomli_w

from docdecoder.core.errors import InputError, UsageError, describe_unknown
from docdecoder.core.files import atomic_output, read_text
from docdecoder.core.locations import shipped
from docdecoder.features.method import Method

PROFILE_VERSION = 1
DEFAULT_PROFILE = "default"
_KEYS = ("version", "extends", "weights", "search", "method")
_ANTECEDENT_SOURCES = ("latent", "resolver")


@dataclass(frozen=True)
class Profile:
    name: str
    weights: Mapping[str, float] = field(default_factory=dict)  # what is not named weighs 0
    search: Mapping[str, Any] = field(default_factory=dict)  # fields of SearchSettings
    method: Method = field(default_factory=Method)

    def with_weights(self, weights: Mapping[str, float]) -> Self:
        for name, weight in weights.items():
            if not _is_finite_number(weight):
                raise UsageError(f"the weight of '{name}' must be a finite number, not {weight}")
        return replace(self, weights={**self.weights, **weights})


def shipped_profiles() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped("features/profiles").glob("*.toml"))}


def load_profile(name: str | PathLike[str]) -> Profile:
    """A shipped profile by its name, or a file. It starts from the shipped one that it extends."""
    known = shipped_profiles()
    path = known.get(str(name), Path(name))
    if not path.suffix and not path.exists():
        raise UsageError(describe_unknown("profile", str(name), known))
    source = _ProfileFile(path)
    base_name = source.table.get("extends", DEFAULT_PROFILE)
    if base_name == "":
        base = Profile("")
    elif isinstance(base_name, str) and base_name in known:
        base = load_profile(base_name)
    else:
        raise source.error("extends", describe_unknown("profile", str(base_name), known))
    return Profile(
        name=str(name),
        weights={**base.weights, **source.weights()},
        search={**base.search, **source.section("search")},
        method=source.method(base.method),
    )


def save_profile(path: str | PathLike[str], profile: Profile, comment: str = "") -> None:
    """Write a profile whole, so that it does not change with the shipped ones."""
    table = {
        "version": PROFILE_VERSION,
        "extends": "",
        "weights": {name: float(weight) for name, weight in profile.weights.items()},
        "search": profile.search,
        "method": asdict(profile.method),
    }
    header = "".join(f"# {line}\n" for line in comment.splitlines())
    with atomic_output(path) as out:
        out.write((header + tomli_w.dumps(table)).encode())


class _ProfileFile:
    """A parsed profile that can point at the line of a bad key."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = read_text(path)
        try:
            self.table = tomllib.loads(self.text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            line = re.search(r"at line (\d+)", str(error))
            raise InputError(path, int(line[1]) if line else None, f"not TOML: {error}") from None
        version = self.table.get("version", PROFILE_VERSION)
        if version != PROFILE_VERSION:
            cause = (
                f"profile version {version!r} is not {PROFILE_VERSION}, which this release reads"
            )
            raise self.error("version", cause)
        for key in self.table:
            if key not in _KEYS:
                raise self.error(key, describe_unknown("key", key, _KEYS))

    def error(self, key: str, cause: str) -> InputError:
        found = re.search(rf"^[ \t\[\"']*{re.escape(key)}\b", self.text, re.MULTILINE)
        line = self.text.count("\n", 0, found.start()) + 1 if found else None
        return InputError(self.path, line, cause)

    def section(self, name: str) -> dict[str, Any]:
        section = self.table.get(name, {})
        if not isinstance(section, dict):
            raise self.error(name, f"'{name}' must be a table, written [{name}]")
        return section

    def weights(self) -> dict[str, float]:
        weights = self.section("weights")
        for name, weight in weights.items():
            if not _is_finite_number(weight):
                raise self.error(name, f"the weight of '{name}' must be a finite number")
        return {name: float(weight) for name, weight in weights.items()}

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
                settings[key] = str((self.path.parent / settings[key]).resolve())
        method = replace(base, **settings)
        if method.beam < 1:
            raise self.error("beam", "'beam' must be at least 1")
        if method.antecedents not in _ANTECEDENT_SOURCES:
            cause = describe_unknown("source", method.antecedents, _ANTECEDENT_SOURCES)
            raise self.error("antecedents", cause)
        return method


def _is_finite_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)
