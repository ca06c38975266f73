"""A string as the runs of text in it: between HTML's blocks, and in each branch of a choice."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from docdecoder.core.document import Span, TranslatedSegment
from docdecoder.formats.editing.plaintext import PlainText
from docdecoder.formats.html.elements import BLOCKS, DIVIDER, INLINE, tag_piece
from docdecoder.formats.markup.inline import Inline, Kind, Piece, has_words, peel
from docdecoder.formats.strings.access_keys import AccessKey, find_access_key
from docdecoder.formats.strings.icu import Choice, find_choices
from docdecoder.formats.strings.recutting import MARKUP, FlatText, raw_text, verbatim

_TAG = re.compile(rf"<(/?)(\w+)(?:\s[^<>{MARKUP}]{{0,2000}})?/?>")
_ARGUMENT = r"\{\s*([\w.]+)\s*(?:,[^{}]{1,200})?\}"
_SHARED = "shared"  # names a piece that several branches have

Path = tuple[str, ...]  # the selectors that lead to a branch


@dataclass
class Run:
    path: Path
    number: int  # among those with its path
    pieces: list[Piece]
    escape: Callable[[str], str]
    plural_selector: int | None  # its index in the path; the innermost one

    @cached_property
    def access_key(self) -> AccessKey | None:
        return find_access_key(FlatText(self.pieces, self.escape).text)

    @cached_property
    def inline(self) -> Inline:
        """For translating it, without the mark of its access key."""
        if (key := self.access_key) is None:
            return Inline(self.pieces)
        flat = FlatText(self.pieces, self.escape)
        return Inline(flat.cut(0, key.position) + flat.cut(key.position + 1, len(flat.text)))

    def plain_text(self) -> PlainText:
        """For editing it where it stands. Words that other branches share cannot change."""
        return PlainText(peel([part for piece in self.pieces for part in _frozen(piece)])[1])


class Message:
    def __init__(self, pieces: Sequence[Piece], escape: Callable[[str], str]) -> None:
        self._escape = escape
        self._flat = FlatText(pieces, escape)
        self._numbers: Counter[Path] = Counter()
        self._plural_branches: set[Path] = set()
        choices = find_choices(self._flat.text)
        self._is_icu = bool(choices)
        self._parts = list(self._read(Span(0, len(self._flat.text)), choices, (), [], [], False))
        self.runs = [part for part in self._parts if isinstance(part, Run)]

    def counterparts(self, draft: "Message") -> list[Run] | None:
        """The draft's run for each of these, or None if it is built otherwise."""
        found = {(run.path, run.number): run for run in draft.runs}
        if any(draft._numbers[path] != count for path, count in self._numbers.items()):
            return None
        return [found[run.path, run.number] for run in self.runs]

    def render(self, translations: Sequence[TranslatedSegment]) -> str:
        given = iter(translations)
        return "".join(
            part if isinstance(part, str) else self._render(part, next(given))
            for part in self._parts
        )

    def safe(self, text: str) -> str:
        """In ICU's syntax, an apostrophe may quote what follows it."""
        return text.replace("'", "’") if self._is_icu else text

    def _render(self, run: Run, translation: TranslatedSegment) -> str:
        if run.access_key:
            translation = run.access_key.put_into(translation)
        return " ".join(run.inline.render(translation, lambda text: self._escape(self.safe(text))))

    def _read(
        self,
        span: Span,
        choices: list[Choice],
        path: Path,
        before: list[Piece],
        after: list[Piece],
        counts: bool,
    ) -> Iterator[str | Run]:
        """The text around a lone choice moves into its branches, to make whole sentences."""
        edges = [span.start, *(edge for choice in choices for edge in choice.span), span.end]
        around = [Span(*pair) for pair in zip(edges[::2], edges[1::2], strict=True)]
        pieces = [self._pieces(one, counts) for one in around]
        pieces[0] = before + pieces[0]
        pieces[-1] = pieces[-1] + after
        if len(choices) == 1 and _may_be_shared(pieces[0] + pieces[1], choices[0]):
            shared = ([replace(one, name=_SHARED) for one in side] for side in pieces)
            yield from self._read_choice(choices[0], path, counts, *shared)
            return
        for number, choice in enumerate(choices):
            yield from self._runs(pieces[number], path)
            yield from self._read_choice(choice, (*path, str(number)), counts, [], [])
        yield from self._runs(pieces[-1], path)

    def _read_choice(
        self, choice: Choice, path: Path, counts: bool, before: list[Piece], after: list[Piece]
    ) -> Iterator[str | Run]:
        done = choice.span.start
        for selector, span, choices in choice.branches:
            yield raw_text(self._flat.cut(done, span.start))
            own = (*path, selector)
            if choice.kind == "plural":
                self._plural_branches.add(own)
            yield from self._read(span, choices, own, before, after, counts or choice.counts)
            done = span.end
        yield raw_text(self._flat.cut(done, choice.span.end))

    def _pieces(self, span: Span, counts: bool) -> list[Piece]:
        pieces = self._flat.cut(*span)
        if "<" in self._flat.text:
            pieces = FlatText(pieces, self._escape).recut(_TAG, self._tag)
        if self._is_icu:
            syntax = re.compile(rf"''|'[{{}}][^']*'|{_ARGUMENT}" + ("|#" if counts else ""))
            pieces = FlatText(pieces, self._escape).recut(syntax, _icu_piece)
        return pieces

    def _tag(self, tag: re.Match[str]) -> Piece | None:
        """A word in angle brackets, such as <file>, is no tag."""
        name, text = tag[2].lower(), self._flat.text
        is_paired = f"</{tag[2]}>" in text
        if name in BLOCKS and (is_paired or name in ("p", "li", "hr")):
            return Piece(Kind.POINT, "", name=DIVIDER)
        if is_paired:
            return Piece(Kind.CLOSE if tag[1] else Kind.OPEN, "", name=name)
        is_point = (
            name in ("br", "img") or tag[0].endswith("/>") or (name in INLINE and "=" in tag[0])
        )
        return replace(tag_piece(tag[0], Span(0, 0)), name="") if is_point else None

    def _runs(self, pieces: list[Piece], path: Path) -> Iterator[str | Run]:
        groups = [list(run) for _, run in groupby(pieces, lambda piece: piece.name == DIVIDER)]
        is_whole = len(groups) == 1 and not self._is_icu
        plurals = (at for at in range(len(path)) if path[: at + 1] in self._plural_branches)
        plural = max(plurals, default=None)
        for group in groups:
            if has_words(group) or (is_whole and any(piece.is_visible for piece in group)):
                yield Run(path, self._numbers[path], group, self._escape, plural)
                self._numbers[path] += 1
            else:
                yield raw_text(group)


def _icu_piece(syntax: re.Match[str]) -> Piece:
    if syntax[0] == "''":
        return Piece(Kind.TEXT, "", "'")
    return verbatim(f"{{{syntax[1]}}}" if syntax[1] else syntax[0])


def _may_be_shared(pieces: list[Piece], choice: Choice) -> bool:
    """A tag may have an id, which must not be repeated, and "#" would count something else."""
    return all(
        (piece.kind is Kind.TEXT and not (choice.counts and "#" in piece.text))
        or (
            (piece.kind is Kind.VERBATIM and "<" not in piece.raw)
            and not (choice.counts and piece.text == "#")
        )
        for piece in pieces
    )


def _frozen(piece: Piece) -> Iterator[Piece]:
    if piece.name != _SHARED or piece.kind is not Kind.TEXT:
        yield piece
    else:
        words = FlatText([piece], str).recut(re.compile(r"\S+"), lambda word: verbatim(word[0]))
        yield from words
