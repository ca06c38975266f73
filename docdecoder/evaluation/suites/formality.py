"""CoCoA-MT (Nadejde et al. 2022): each segment has a formal and an informal reference."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, iter_lines
from docdecoder.evaluation.scores.measures import Measure, share

_MARKED = re.compile(r"\[F\](.*?)\[/F\]")
_TOKEN = re.compile(r"\w+['’]?")


class Reference(NamedTuple):
    text: str
    phrases: tuple[str, ...]  # those that show the register

    @classmethod
    def parse(cls, line: str) -> Self:
        return cls(_MARKED.sub(r"\1", line).strip(), tuple(_MARKED.findall(line)))


@dataclass(frozen=True)
class FormalitySet:
    wanted: Sequence[Reference]
    other: Sequence[Reference]

    @classmethod
    def read(cls, wanted: Path, other: Path) -> Self:
        """Both files mark their phrases with [F] and [/F]."""
        sides = [list(map(Reference.parse, _read_lines(path, 0))) for path in (wanted, other)]
        for path, side in zip((wanted, other), sides, strict=True):
            if not any(one.phrases for one in side):
                raise InputError(path, None, "marks no phrase with [F]...[/F]")
        _check_count(other, len(sides[1]), len(sides[0]))
        return cls(*sides)

    def read_translations(self, path: FilePath) -> list[str]:
        lines = _read_lines(path, len(self.wanted))
        _check_count(path, len(lines), len(self.wanted))
        return lines

    def measure(self, texts: Sequence[str]) -> dict[str, Measure]:
        rows = list(zip(texts, self.wanted, self.other, strict=True))
        differ = [wanted.text != other.text for _, wanted, other in rows]
        strict = [_is_strict(*row) for row in rows]
        exact = [text.strip() == wanted.text for text, wanted, _ in rows]
        matches = [[_makers_match(text, one) for one in both] for text, *both in rows]
        return {
            "accuracy": share([a and b for a, b in zip(strict, differ, strict=True)], differ),
            "exact": share([a and b for a, b in zip(exact, differ, strict=True)], differ),
            "matched_accuracy": share(
                [own and not other for own, other in matches],
                [own != other for own, other in matches],
            ),
        }


def _read_lines(path: FilePath, least: int) -> list[str]:
    """Less the blank ones that an editor has left at the end."""
    lines = list(iter_lines(path))
    while len(lines) > least and not lines[-1].strip():
        lines.pop()
    return lines


def _check_count(path: FilePath, found: int, expected: int) -> None:
    if found != expected:
        raise InputError(path, None, f"has {found} lines, but the references have {expected}")


def _count(phrase: str, text: str) -> int:
    own, words = (" ".join(_TOKEN.findall(one.replace("’", "'"))) for one in (phrase, text))
    return len(re.findall(rf"(?<!\S){re.escape(own)}(?!\S)", words))


def _is_strict(text: str, wanted: Reference, other: Reference) -> bool:
    """Every wanted phrase is there, and no other more often than the wanted reference has it."""
    has_all = all(_count(one, text) >= min(1, _count(one, wanted.text)) for one in wanted.phrases)
    has_other = any(_count(one, text) > _count(one, wanted.text) for one in other.phrases)
    return has_all and not has_other and text.strip() != other.text


def _makers_match(text: str, reference: Reference) -> bool:
    """Any phrase whose words, as spaces part them, are all somewhere in the text."""
    return any(set(phrase.split(" ")) <= set(text.split(" ")) for phrase in reference.phrases)
