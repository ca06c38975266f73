"""The published test sets, by name."""

from collections.abc import Callable
from pathlib import Path

from docdecoder.core.errors import InputError, UsageError, describe_unknown
from docdecoder.evaluation.suites.base import Suite
from docdecoder.evaluation.suites.contrastive import ContrastiveSet
from docdecoder.evaluation.suites.geneval import GenEval
from docdecoder.evaluation.suites.translation import ParallelSet
from docdecoder.evaluation.suites.winomt import WinoMT


def _read_discomt(path: Path, language: str) -> ParallelSet:
    stem, english, suffixes = path.name.rpartition(".en.xml")
    if not english:
        raise InputError(path, None, "expected the English talks, in a file named *.en.xml")
    return ParallelSet.read(path, path.with_name(f"{stem}.{language}.xml{suffixes}"), language)


def _read_geneval(path: Path, language: str) -> GenEval:
    suite = GenEval.read(path)
    _require_language("that MT-GenEval file", suite.language, language)
    return suite


_Reader = Callable[[Path, str], ContrastiveSet | GenEval | ParallelSet | WinoMT]


def _contrastive_reader(name: str, own_language: str) -> _Reader:
    def read(path: Path, language: str) -> ContrastiveSet:
        _require_language(name, own_language, language)
        return ContrastiveSet.read(path)

    return read


_READERS: dict[str, _Reader] = {
    "discomt": _read_discomt,
    "winomt": WinoMT.read,
    "winomt-oracle": lambda path, language: WinoMT.read(path, language, oracle=True),
    "winobias": lambda path, language: WinoMT.read(path, language).winobias(),
    "geneval": _read_geneval,
    "bawden": _contrastive_reader("Bawden's set", "fr"),
    "lopes": _contrastive_reader("Lopes's set", "fr"),
    "contrapro": _contrastive_reader("ContraPro", "de"),
}
SUITE_NAMES = tuple(_READERS)


def load_suite(name: str, path: Path, language: str, limit: int | None = None) -> Suite:
    """A test set, or an evenly spread sample of `limit` of its documents."""
    if name not in _READERS:
        raise UsageError(describe_unknown("suite", name, SUITE_NAMES))
    return _READERS[name](path, language).sample(limit)


def _require_language(name: str, own: str, asked: str) -> None:
    if own != asked:
        raise UsageError(f"{name} is for --to {own}, not {asked}")
