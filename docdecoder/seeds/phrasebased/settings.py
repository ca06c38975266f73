"""Reading a moses.ini. Whatever would change Moses's scores but not ours is refused by name."""

import math
import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, read_text
from docdecoder.seeds.phrasebased.layout import SETTINGS_FILE, SYSTEM_VERSION

Kind = Literal[
    "table",
    "reordering",
    "words",
    "bilingual",
    "classes",
    "distortion",
    "word penalty",
    "phrase penalty",
    "unknown words",
]
NGRAM_KINDS: tuple[Kind, ...] = ("words", "bilingual", "classes")

_KINDS: dict[str, Kind] = {
    "PhraseDictionaryMemory": "table",
    "LexicalReordering": "reordering",
    "KENLM": "words",
    "SRILM": "words",
    "IRSTLM": "words",
    "BilingualTokenLM": "bilingual",
    "ClassLM": "classes",
    "Distortion": "distortion",
    "WordPenalty": "word penalty",
    "PhrasePenalty": "phrase penalty",
    "UnknownWordPenalty": "unknown words",
}
_BINARY_TABLES = ("PhraseDictionaryCompact", "PhraseDictionaryOnDisk", "ProbingPT")
_REORDERING_TYPES = {
    f"{extraction}msd-bidirectional-fe{weighting}"
    for extraction in ("", "wbe-", "phrase-")
    for weighting in ("", "-allff")
}
_MAX_COLUMNS = 100
_FREE_KEYS = {"name", "path", "classes", "type", "num-features", "table-limit", "tuneable"}
_LOADING_KEYS = {"order", "lazyken", "load", "cache-size", "verbosity"}
_ZERO_KEYS = {"factor", "input-factor", "output-factor", "oov-feature"}

_READ_SECTIONS = {"docdecoder", "feature", "weight", "mapping", "input-factors", "distortion-limit"}
_IGNORED_SECTIONS = {  # how Moses searches, and what it prints
    *("stack", "beam-threshold", "cube-pruning-pop-limit", "cube-pruning-diversity", "threads"),
    *("n-best-list", "n-best-factor", "labeled-n-best-list", "include-segmentation-in-n-best"),
    *("print-alignment-info", "print-alignment-info-in-n-best", "report-segmentation"),
    *("verbose", "v", "output-factors", "max-phrase-length", "max-trans-opt-per-coverage"),
}
_HARMLESS_VALUES = {
    "mapping": ("0 T 0", "T 0"),
    "search-algorithm": ("0", "1"),
    "inputtype": ("0",),
    "drop-unknown": ("0", "false"),
}


@dataclass(frozen=True)
class MosesFeature:
    """One line of the [feature] section."""

    kind: Kind
    name: str
    columns: int = 1
    tunable: bool = True
    files: dict[str, Path] = field(default_factory=dict)  # by key: path, classes
    table_limit: int = 0  # targets kept for a source phrase; 0 keeps all
    irstlm: bool = False  # IRSTLM scores unknown words in its own way

    @property
    def weight_names(self) -> list[str]:
        if self.columns == 1:
            return [self.name]
        return [f"{self.name}.{column}" for column in range(1, self.columns + 1)]


@dataclass(frozen=True)
class Settings:
    path: Path
    features: tuple[MosesFeature, ...]
    weights: dict[str, float]
    distortion_limit: int  # -1 for none
    languages: tuple[str, str] | None
    factored_input: bool  # source words are written word|tag|...

    def find(self, kind: Kind) -> MosesFeature | None:
        return next((feature for feature in self.features if feature.kind == kind), None)


class _IniLine(NamedTuple):
    number: int
    text: str


def read_settings(location: FilePath) -> Settings:
    """Read a moses.ini, or the one in a folder."""
    path = Path(location)
    if path.is_dir():
        if not (path / SETTINGS_FILE).exists():
            raise InputError(path, None, f"no {SETTINGS_FILE} here, so this is not a whole system")
        path /= SETTINGS_FILE
    return _SettingsFile(path).settings()


class _SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.headers: dict[str, int] = {}
        self.sections: dict[str, list[_IniLine]] = {}
        section = None
        for number, line in enumerate(read_text(path).split("\n"), 1):
            text = " ".join(line.partition("#")[0].split())
            if text.startswith("[") and text.endswith("]"):
                self.headers.setdefault(text[1:-1], number)
                section = self.sections.setdefault(text[1:-1], [])
            elif text and section is None:
                raise InputError(path, number, "not a moses.ini: expected a [section]")
            elif text and section is not None:
                section.append(_IniLine(number, text))

    def settings(self) -> Settings:
        languages = self._languages()  # first, as it checks the version
        self._refuse_unsupported_sections()
        features = self._features()
        limit = self.sections.get("distortion-limit")
        return Settings(
            path=self.path,
            features=tuple(features.values()),
            weights=self._weights(features),
            distortion_limit=max(-1, self._integer(limit[0], limit[0].text)) if limit else -1,
            languages=languages,
            factored_input=len(self.sections.get("input-factors", ())) > 1,
        )

    def _error(self, line: _IniLine, cause: str) -> InputError:
        return InputError(self.path, line.number, cause)

    def _integer(self, line: _IniLine, text: str) -> int:
        if not (text.removeprefix("-").isdecimal() and len(text) < 10):
            raise self._error(line, f"'{text[:40]}' is not a whole number of up to nine digits")
        return int(text)

    def _languages(self) -> tuple[str, str] | None:
        values = {}
        for line in self.sections.get("docdecoder", ()):
            key, _, value = line.text.replace(" ", "").partition("=")
            if key == "version" and self._integer(line, value) > SYSTEM_VERSION:
                cause = f"system version {value} is newer than {SYSTEM_VERSION}; upgrade docdecoder"
                raise self._error(line, cause)
            values[key] = value
        source, target = values.get("source-language"), values.get("target-language")
        return (source, target) if source and target else None

    def _refuse_unsupported_sections(self) -> None:
        for name, lines in self.sections.items():
            if name in _HARMLESS_VALUES:
                for line in lines:
                    if line.text not in _HARMLESS_VALUES[name]:
                        raise self._error(line, f"[{name}] {line.text} is not supported")
            elif name not in _READ_SECTIONS | _IGNORED_SECTIONS:
                cause = f"[{name}] is not supported"
                if name in ("ttable-file", "lmodel-file"):
                    cause += "; update the file with Moses's convert-moses-ini-to-v2.perl"
                raise InputError(self.path, self.headers[name], cause)

    def _features(self) -> dict[str, MosesFeature]:
        features: dict[str, MosesFeature] = {}
        unnamed: Counter[str] = Counter()
        for line in self.sections.get("feature", ()):
            type_name, *fields = line.text.split()
            keys = self._keys(line, type_name, fields)
            if "name" not in keys:
                keys["name"] = f"{type_name}{unnamed[type_name]}"
                unnamed[type_name] += 1
            feature = self._feature(line, type_name, keys)
            if feature.name in features:
                raise self._error(line, f"two features are named {feature.name}")
            repeated = any(other.kind == feature.kind for other in features.values())
            if repeated and feature.kind not in NGRAM_KINDS:
                raise self._error(line, f"a second {type_name} is not supported")
            features[feature.name] = feature
        if not any(feature.kind == "table" for feature in features.values()):
            raise InputError(self.path, None, "no PhraseDictionaryMemory under [feature]")
        return features

    def _keys(self, line: _IniLine, type_name: str, fields: list[str]) -> dict[str, str]:
        if type_name not in _KINDS:
            cause = f"the feature {type_name} is not supported"
            if type_name in _BINARY_TABLES:
                cause += "; give its text table as a PhraseDictionaryMemory"
            raise self._error(line, cause)
        keys = {}
        for setting in fields:
            key, _, value = setting.partition("=")
            if not value:
                raise self._error(line, f"expected key=value, not '{setting[:40]}'")
            if key not in _FREE_KEYS | _LOADING_KEYS and not (key in _ZERO_KEYS and value == "0"):
                raise self._error(line, f"{type_name} with {setting} is not supported")
            keys[key] = value
        return keys

    def _feature(self, line: _IniLine, type_name: str, keys: dict[str, str]) -> MosesFeature:
        kind = _KINDS[type_name]
        if kind == "reordering" and keys.get("type") not in _REORDERING_TYPES:
            cause = f"reordering of type {keys.get('type')} is not supported"
            raise self._error(line, f"{cause}; only msd-bidirectional-fe is")
        usual = {"table": 4, "reordering": 6}.get(kind, 1)
        columns = self._integer(line, keys.get("num-features", str(usual)))
        if columns != usual and not (kind == "table" and 0 < columns <= _MAX_COLUMNS):
            raise self._error(line, f"{type_name} with num-features={columns} is not supported")
        file_keys = ["path"] if kind in ("table", "reordering", *NGRAM_KINDS) else []
        if kind == "classes":
            file_keys.append("classes")
        return MosesFeature(
            kind=kind,
            name=keys["name"],
            columns=columns,
            tunable=kind != "unknown words" and keys.get("tuneable") not in ("false", "0"),
            files={key: self._file(line, key, keys.get(key)) for key in file_keys},
            table_limit=max(0, self._integer(line, keys.get("table-limit", "20"))),
            irstlm=type_name == "IRSTLM",
        )

    def _file(self, line: _IniLine, key: str, value: str | None) -> Path:
        if value is None:
            raise self._error(line, f"{key}= is missing")
        path = self.path.parent / value
        # Moses itself looks in the working directory, and also tries ".gz".
        for candidate in (Path(f"{one}{end}") for one in (path, value) for end in ("", ".gz")):
            if os.path.isfile(candidate):  # noqa: PTH113  (Path.is_file raises on a long name)
                return candidate
        raise self._error(line, f"no such file: {path}")

    def _weights(self, features: dict[str, MosesFeature]) -> dict[str, float]:
        given: dict[str, list[float]] = {}
        for line in self.sections.get("weight", ()):
            name, _, numbers = (part.strip() for part in line.text.partition("="))
            if name not in features:
                raise self._error(line, f"a weight for '{name[:40]}', which is not under [feature]")
            given[name] = [_number(text) for text in numbers.split()]
            if not all(map(math.isfinite, given[name])):
                raise self._error(line, f"the weights of {name} must be finite numbers")
            if len(given[name]) != features[name].columns:
                cause = f"{name} needs {features[name].columns} weights, not {len(given[name])}"
                raise self._error(line, cause)
        weights: dict[str, float] = {}
        for name, feature in features.items():
            if name not in given and feature.kind != "unknown words":
                raise InputError(self.path, self.headers.get("weight"), f"{name} has no weight")
            weights.update(zip(feature.weight_names, given.get(name, [1.0]), strict=True))
        return weights


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
