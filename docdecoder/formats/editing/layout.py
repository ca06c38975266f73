"""White space, lines and wrapping."""

import re
from collections.abc import Iterator, Sequence

# No-break spaces are left out: they belong to the text.
BREAKING_SPACE = re.compile(r"[^\S\u00a0\u2007\u202f]+")

CLAUSE_END = re.compile(r"[,;:.!?…][\"'”’»“)\s]*$")

_LINE = re.compile(r"(?!\Z)([^\r\n]*)(\r{0,2}\n|\r|\Z)")
_SENTENCE_END = re.compile(r"[.!?…][\s\"'”’»“)\]*_]*$")
_TITLE = re.compile(r"\b(?:Mr|Mrs|Ms|Mx|Dr|Prof|St|vs|e\.g|i\.e)\.$")
_CLOSING_PUNCTUATION = re.compile(r"[?!:;»%,.…)]+")


def plain(text: str) -> str:
    """Put text on one line, with single spaces."""
    return BREAKING_SPACE.sub(" ", text).strip()


def split_lines(text: str) -> Iterator[tuple[str, str]]:
    """Yield each line and its end."""
    return ((match[1], match[2]) for match in _LINE.finditer(text))


def margins(text: str) -> tuple[int, int]:
    """Return where the text starts and ends within its surrounding white space."""
    return len(text) - len(text.lstrip()), len(text.rstrip())


def ends_sentence(text: str) -> bool:
    tail = text[-20:]
    return bool(_SENTENCE_END.search(tail)) and not _TITLE.search(tail)


def cuts_word(text: str, start: int, end: int) -> bool:
    """Whether a stretch of a text begins or ends within a word."""
    edges = text[start - 1 : start + 1], text[end - 1 : end + 1]
    return any(len(edge) == 2 and edge.isalnum() for edge in edges)


def unbreakable_runs(words: Sequence[str]) -> list[str]:
    """Join the words that a line must not part, such as French "quoi ?" and "« oui"."""
    runs: list[list[str]] = []
    for word in words:
        if runs and (_CLOSING_PUNCTUATION.fullmatch(word) or runs[-1][-1] == "«"):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [" ".join(run) for run in runs]


def wrap(words: Sequence[str], width: int, first_indent: int, indent: int) -> list[str]:
    """Fill lines of `width` columns, of which the indents are already taken."""
    lines: list[str] = []
    for run in unbreakable_runs(words):
        room = width - (first_indent if len(lines) == 1 else indent)
        if lines and len(lines[-1]) + 1 + len(run) <= room:
            lines[-1] += " " + run
        else:
            lines.append(run)
    return lines
