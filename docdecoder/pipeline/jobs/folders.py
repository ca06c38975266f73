"""The files of a job, found in folders and paired with their drafts by name."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from docdecoder.core.errors import InputError, UsageError, list_some
from docdecoder.core.files import format_suffix
from docdecoder.formats.side.headings import language_named
from docdecoder.formats.sources import format_of
from docdecoder.languages.registry import LANGUAGES

_log = logging.getLogger(__name__)

# A language's code or name at the end of a name, with a region or without: "_de-AT", " (German)".
_SUFFIXES = [
    re.compile(rf"(?:^|[-_ ]+|[-_ ]*[(\[])([^\W\d_]+{region})[)\]]?$")
    for region in (r"[-_](?:[a-z]{2}|\d{3})", "")
]


class JobFile(NamedTuple):
    source: Path
    draft: Path | None
    name: Path  # of its output, within a folder


class _Listed(NamedTuple):
    path: Path
    name: Path  # within the folder that was given


def find_files(
    inputs: Sequence[Path],
    draft: Path | None = None,
    language: str | None = None,
    *,
    output: Path | None = None,
    all_drafted: bool = True,
) -> list[JobFile]:
    """List the inputs, and a folder's files in reading order: "ch2" comes before "ch10".

    If `draft` is a folder, each gets the file in it that has its name, apart from the suffixes of
    English and of `language`. Unless `all_drafted`, some may have none.
    """
    sources = [
        one
        for given in inputs
        for one in (
            _files_in(given, skip=[output, draft])
            if given.is_dir()
            else [_Listed(given, Path(given.name))]
        )
    ]
    sources = list(dict.fromkeys(sources))  # a file may be named twice
    if draft is None or not draft.is_dir():
        if draft and len(sources) > 1:
            raise UsageError(f"the --draft of several files is a folder, and {draft} is none")
        return [JobFile(path, draft, name) for path, name in sources]
    drafts = _files_in(draft, skip=[output], formats=map(_format, (one.path for one in sources)))
    pairing = _Pairing(sources, drafts, [language] if language else list(LANGUAGES))
    if not pairing.files:
        raise InputError(inputs[0], None, "has drafts only, and no English file")
    if pairing.undrafted and all_drafted:
        raise InputError(draft, None, f"has no draft of {list_some(pairing.undrafted)}")
    if pairing.other_languages:
        _log.warning(
            "files in other languages are left out: %s", list_some(pairing.other_languages)
        )
    if pairing.unused and any(given.is_dir() for given in inputs):
        _log.warning("drafts that have no source are left out: %s", list_some(pairing.unused))
    return pairing.files


def _files_in(
    folder: Path, skip: Iterable[Path | None], formats: Iterable[str] | None = None
) -> list[_Listed]:
    """Those in these `formats`, or in any that can be read. `skip` has folders within this one."""
    inner = [one.resolve() for one in skip if one and folder.resolve() in one.resolve().parents]
    names = sorted((path.relative_to(folder) for path in folder.rglob("*")), key=_reading_order)
    found = [
        _Listed(folder / name, name)
        for name in names
        if (folder / name).is_file()
        and not any(part.startswith((".", "~$")) for part in name.parts)
        and not any(one in (folder / name).resolve().parents for one in inner)
    ]
    if formats is not None:
        wanted = set(formats)
        return [one for one in found if _format(one.path) in wanted]
    files = [one for one in found if format_of(one.path)]
    if not files:
        raise InputError(folder, None, "holds no file in a format that can be translated")
    if others := {format_suffix(path) or path.name for path, _ in found if not format_of(path)}:
        _log.warning(
            "%s: files of other formats are left out: %s", folder, list_some(sorted(others))
        )
    return files


def _reading_order(path: Path) -> list[list[str | int]]:
    runs = (re.split(r"([0-9]+)", part) for part in path.parts)
    return [[int(run) if at % 2 else run for at, run in enumerate(part)] for part in runs]


def _format(path: Path) -> str:
    return format_of(path) or format_suffix(path)


class _Pairing:
    """The two folders may be one, or lie one within the other, and may hold other languages."""

    def __init__(
        self, sources: Sequence[_Listed], drafts: Sequence[_Listed], targets: Collection[str]
    ) -> None:
        self._languages = {"en", *targets}
        self._targets = targets
        offered = {one.path.resolve() for one in drafts}
        sources = [s for s in sources if self._rank(s) <= 0 or s.path.resolve() not in offered]
        sources = self._most_english(sources)
        taken = {one.path.resolve() for one in sources}
        drafts = [one for one in drafts if one.path.resolve() not in taken]
        self._drafts = self._by_key(drafts)
        pairs = [(one, self._draft_of(one)) for one in sources]
        paired = {self._key(source) for source, draft in pairs if draft}

        def is_variant(one: _Listed) -> bool:
            return _without_languages(one.name, None)[0] in paired

        self.other_languages = [one.path for one, draft in pairs if not draft and is_variant(one)]
        self.files = [
            JobFile(source.path, draft and draft.path, (draft or source).name)
            for source, draft in pairs
            if draft or not is_variant(source)
        ]
        self.undrafted = [one.source for one in self.files if not one.draft]
        self.unused = [d.path for d in drafts if self._key(d) not in paired and not is_variant(d)]

    def _most_english(self, sources: Sequence[_Listed]) -> list[_Listed]:
        least = {key: min(map(self._rank, own)) for key, own in self._by_key(sources).items()}
        return [one for one in sources if self._rank(one) <= max(least[self._key(one)], 0)]

    def _draft_of(self, source: _Listed) -> _Listed | None:
        def fit(draft: _Listed) -> tuple[int, bool]:
            return self._rank(draft), draft.name == source.name

        drafts = sorted(self._drafts[self._key(source)], key=fit, reverse=True)
        if len(drafts) > 1 and fit(drafts[0]) == fit(drafts[1]):
            cause = f"either {drafts[0].path} or {drafts[1].path} could be its draft; move one away"
            raise InputError(source.path, None, cause)
        return next(iter(drafts), None)

    def _by_key(self, files: Iterable[_Listed]) -> dict[str, list[_Listed]]:
        groups = defaultdict(list)
        for one in files:
            groups[self._key(one)].append(one)
        return groups

    def _key(self, file: _Listed) -> str:
        return _without_languages(file.name, self._languages)[0]

    def _rank(self, file: _Listed) -> int:
        """1 for a name that says it is a translation, -1 for one that says it is English."""
        named = _without_languages(file.name, self._languages)[1]
        return (named in self._targets) - (named == "en")


def _without_languages(name: Path, languages: Collection[str] | None) -> tuple[str, str | None]:
    """Give what a file's name shares with its translations' names, and the language that it names.

    Only these `languages` count, if there are any, since "to" and "it" are codes too.
    """
    folded = Path(unicodedata.normalize("NFC", str(name)).lower().removesuffix(".gz"))
    words, named = [], None
    for word in (word for part in folded.parts for word in part.split(".")):
        for suffix in filter(None, (pattern.search(word) for pattern in _SUFFIXES)):
            language = language_named(suffix[1])
            if language and (languages is None or language in languages):
                word, named = word[: suffix.start()], language
                break
        words.append(word)
    stem = words[:-1] if folded.suffix else words
    return "/".join([*filter(None, stem), _format(name)]), named
