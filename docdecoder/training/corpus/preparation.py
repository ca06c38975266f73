"""From raw parallel files to one tokenised, word-aligned corpus."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from docdecoder.core.errors import InputError, UsageError
from docdecoder.core.files import atomic_output, iter_lines
from docdecoder.languages.tokens import escape, tokenize, unescape
from docdecoder.training.corpus.stages import Stages

MAX_SENTENCE_CHARACTERS = 100_000

_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}([-_][A-Za-z0-9]{2,8})?")
_LINES_PER_REPORT = 100_000

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ParallelFiles:
    """Two files whose lines translate each other."""

    source: Path
    target: Path


def find_corpora(names: Sequence[Path], languages: tuple[str, str]) -> list[ParallelFiles]:
    """Resolve names such as `news`, `news.en` or `news.fr.gz` to both sides, each corpus once."""
    for language in languages:
        check_language(language)
    if languages[0] == languages[1]:
        raise UsageError(f"the source and the target language are both '{languages[0]}'")
    ending = re.compile(rf"\.({'|'.join(languages)})(\.gz)?$")
    stems = dict.fromkeys(ending.sub("", str(name)) for name in names)
    return [ParallelFiles(*(_find_side(stem, side) for side in languages)) for stem in stems]


def check_language(code: str) -> None:
    if not _LANGUAGE_CODE.fullmatch(code):
        raise UsageError(f"'{code}' is not a language code such as en or fr")


def count_pairs(corpora: Sequence[ParallelFiles]) -> int:
    """Count the lines of all corpora, refusing one whose sides differ in length."""
    total = 0
    for corpus in corpora:
        source_lines, target_lines = count_lines(corpus.source), count_lines(corpus.target)
        if source_lines != target_lines:
            cause = f"has {source_lines:,} lines, but {corpus.target} has {target_lines:,}"
            raise InputError(corpus.source, None, cause)
        total += source_lines
    return total


def count_lines(path: Path) -> int:
    return sum(1 for _ in iter_lines(path))


def iter_tokens(paths: Sequence[Path], language: str, tokenized: bool) -> Iterator[list[str]]:
    """Every line's tokens, escaped. Tokenised text may have Moses's escapes already."""
    done = 0
    for path in paths:
        for number, line in enumerate(iter_lines(str(path)), 1):  # "-" is standard input
            if len(line) > MAX_SENTENCE_CHARACTERS:
                cause = f"over {MAX_SENTENCE_CHARACTERS:,} characters; give one sentence a line"
                raise InputError(path, number, cause)
            if tokenized:
                yield escape(unescape(unicodedata.normalize("NFC", line))).split()
            else:
                yield escape(" ".join(tokenize(line, language))).split()
            done += 1
            if done % _LINES_PER_REPORT == 0:
                _log.info("tokenised %s lines", f"{done:,}")


def tokenize_corpora(
    stages: Stages, corpora: Sequence[ParallelFiles], languages: tuple[str, str], tokenized: bool
) -> ParallelFiles:
    """Join the corpora into two files of escaped tokens, line for line."""
    sides = [corpus.source for corpus in corpora], [corpus.target for corpus in corpora]
    outputs = [stages.work_folder / f"corpus.{language}" for language in languages]
    for paths, language, output in zip(sides, languages, outputs, strict=True):
        work = partial(_write_tokens, paths, language, tokenized, output)
        stages.run(f"tokens ({language})", work, inputs=paths, outputs=[output], settings=tokenized)
    return ParallelFiles(*outputs)


def _write_tokens(paths: Sequence[Path], language: str, tokenized: bool, output: Path) -> None:
    with atomic_output(output) as out:
        for tokens in iter_tokens(paths, language, tokenized):
            out.write(f"{' '.join(tokens)}\n".encode())


def _find_side(stem: str, language: str) -> Path:
    plain, packed = Path(f"{stem}.{language}"), Path(f"{stem}.{language}.gz")
    if plain.is_file() and packed.is_file():
        raise InputError(plain, None, f"{packed.name} is there too; move one of them away")
    if not plain.is_file() and not packed.is_file():
        raise InputError(plain, None, "no such file, with or without .gz")
    return plain if plain.is_file() else packed
