"""Arithmetic on an edit's spans, so that nobody has to find them again by comparing texts."""

from collections.abc import Iterable, Sequence

import regex

from docdecoder.core.document import Replacement, apply_replacements
from docdecoder.languages.forms import Edit

_SIGN = r"[·*:/_]-?(?=\p{L})"  # inside a neutral form: "ami·e", "Lehrer*in"
_LETTER = rf"(?:[\p{{L}}\p{{M}}\p{{N}}]|(?<=\p{{L}}){_SIGN})"
_WORD_BEFORE, _WORD_AFTER = regex.compile(rf"(?r){_LETTER}*\Z"), regex.compile(rf"{_LETTER}*")
_CONTINUES_WORD = regex.compile(rf"{_SIGN}|{_LETTER}")


def are_apart(edit: Iterable[Replacement], other: Sequence[Replacement]) -> bool:
    return all(
        (one.end <= two.start or two.end <= one.start) and one.start != two.start
        for one in edit
        for two in other
    )


def compose(earlier: Edit, later: Edit, text: str) -> Edit:
    """One edit that does what two do in turn. `text` is what the earlier leaves for the later."""
    pieces: list[tuple[int, int, int, Edit]] = []  # start and end in `text`, growth, later's part
    shift = 0
    for start, end, new in earlier:
        pieces.append((start + shift, start + shift + len(new), len(new) - (end - start), ()))
        shift += pieces[-1][2]
    joined: list[tuple[int, int, int, Edit]] = []
    for start, end, growth, own in sorted(pieces + [(*one[:2], 0, (one,)) for one in later]):
        if joined and start < joined[-1][1]:
            start, last_end, last_growth, last_own = joined.pop()
            end, growth, own = max(end, last_end), growth + last_growth, last_own + own
        joined.append((start, end, growth, own))
    composed: list[Replacement] = []
    shift = 0
    for start, end, growth, own in joined:
        new = apply_replacements(text[:end], own)[start:]
        if composed and composed[-1].start == start - shift:  # an insertion at the same point
            new = composed.pop().text + new
        composed.append(Replacement(start - shift, end - shift - growth, new))
        shift += growth
    return tuple(composed)


def edit_words(text: str, edit: Edit) -> tuple[str, str]:
    """The whole words that go and those that come, with "…" between those that are apart."""
    runs: list[tuple[int, int, Edit]] = []
    for one in edit:
        start, end, own = one.start, one.end, (one,)
        old = text[start:end]
        if any(map(_CONTINUES_WORD.match, (old, one.text))):
            start = _WORD_BEFORE.search(text, 0, start).start()
        if any(side[-1:].isalnum() for side in (old, one.text)):
            end = _WORD_AFTER.match(text, end).end()
        if runs and not text[runs[-1][1] : start].strip():
            start, _, earlier = runs.pop()
            runs.append((start, end, earlier + own))
        else:
            runs.append((start, end, own))
    return (
        " … ".join(text[start:end].strip() for start, end, _ in runs),
        " … ".join(apply_replacements(text[:end], own)[start:].strip() for start, end, own in runs),
    )
