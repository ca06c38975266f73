"""One clean spelling for the parser, the aligner and the judge, and the way back to the user's.

Clean text has composed accents and no invisible hyphens. Beside a draft it also has straight
apostrophes, no marks of access keys, and characters in the place of HTML's references.
"""

import html
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

import regex

from docdecoder.core.document import Replacement, Segment, Span
from docdecoder.formats.strings.access_keys import AccessKey, find_access_key

_INVISIBLE = regex.compile("[\u00ad\u200b\u2060\ufeff]")  # soft hyphens, and spaces of no width
_MAY_BE_UNCLEAN = regex.compile(rf"{_INVISIBLE.pattern}|[&\p{{Mn}}]")
_CHARACTER = regex.compile(r"(?s).\p{Mn}*")
_CHARACTER_OR_REFERENCE = regex.compile(r"(?s)&(?:amp;)?#?\w{2,8};|.\p{Mn}*")
_WORD_START = regex.compile(r"(?<![&#\w])\p{L}")
_APOSTROPHES = ("’", "ʼ", "´")
_SINGLE_QUOTATION = regex.compile("[‘‚]|&[lb]squo;|&#821[68];")


class Spelling:
    """A text as it is written, and its clean form."""

    def __init__(self, written: str, protected: Sequence[Span], *, is_drafted: bool) -> None:
        self.written = written
        key = self._key = find_access_key(written) if is_drafted else None
        # For each clean character, what is written for it, with all that is unseen before it.
        self._forms = list(written)
        clean = list(written)
        if key or _MAY_BE_UNCLEAN.search(written) or not unicodedata.is_normalized("NFC", written):
            self._forms, clean = self._cleaned(protected, is_drafted=is_drafted)
        if is_drafted:
            _straighten_apostrophes(clean, has_quotes=bool(_SINGLE_QUOTATION.search(written)))
        self._starts = list(accumulate(map(len, self._forms), initial=0))
        self.text = "".join(clean)

    def _cleaned(
        self, protected: Sequence[Span], *, is_drafted: bool
    ) -> tuple[list[str], list[str]]:
        kept = {offset for span in protected for offset in range(*span)}
        forms: list[str] = []
        clean: list[str] = []
        unseen = ""
        pattern = _CHARACTER_OR_REFERENCE if is_drafted else _CHARACTER
        for match in pattern.finditer(self.written):
            form = match[0]
            if kept.isdisjoint(range(*match.span())):
                is_key = self._key is not None and match.start() == self._key.position
                form = "" if is_key else _clean(form)
            if len(form) == 1:
                forms.append(unseen + match[0])
            elif form:  # it stays as it is written
                form = match[0]
                forms += [unseen + form[0], *form[1:]]
            unseen = "" if form else unseen + match[0]
            clean += form
        return forms, clean

    def clean_offset(self, written: int) -> int:
        return bisect_right(self._starts, written) - 1

    def clean_spans(self, written: Iterable[Span]) -> tuple[Span, ...]:
        return tuple(Span(self.clean_offset(a), bisect_left(self._starts, b)) for a, b in written)

    def written_span(self, clean: Span) -> Span:
        return Span(self._starts[clean.start], self._starts[clean.end])

    def characters(self) -> Iterator[tuple[str, str]]:
        """Each clean character, and how it is written."""
        forms = (_INVISIBLE.sub("", form) if len(form) > 1 else form for form in self._forms)
        return zip(self.text, forms, strict=True)

    def restore(self, replacement: Replacement, style: "Style") -> Replacement:
        """The edit of the written text. Characters that it leaves keep their own spelling."""
        start, end, new = replacement
        span = self.written_span(Span(start, end))
        if new == self.text[start:end]:
            return Replacement(*span, self.written[span.start : span.end])
        matcher = SequenceMatcher(None, self.text[start:end], new, autojunk=False)
        text = "".join(
            "".join(self._forms[start + a : start + b])
            if kind == "equal"
            else style.write(new[c:d])
            for kind, a, b, c, d in matcher.get_opcodes()
        )
        restored = Replacement(*span, text)
        return self._keep_key(restored, self._key) if self._key else restored

    def _keep_key(self, edit: Replacement, key: AccessKey) -> Replacement:
        """If an access key's letter goes, the edit's first word gets it, or else the next word."""
        start, end, text = edit
        if not start <= key.position < end or key.mark + key.letter in text:
            return edit
        word = _WORD_START.search(text + self.written[end:])
        at = word.start() if word else len(text)
        passed = self.written[end : end + max(at - len(text), 0)]
        return Replacement(start, end + len(passed), text[:at] + passed + key.mark + text[at:])


class Style(NamedTuple):
    """How a draft mostly writes its characters, and so how new text is written in it."""

    forms: dict[str, str]
    is_decomposed: bool

    @classmethod
    def of(cls, drafts: Iterable[Spelling]) -> "Style":
        counts = Counter(pair for draft in drafts for pair in draft.characters())
        forms = {one: form for (one, form), _ in reversed(counts.most_common())}
        accented = [f for one, f in forms.items() if not unicodedata.is_normalized("NFD", one)]
        decomposed = sum(not unicodedata.is_normalized("NFC", form) for form in accented)
        spelt = {one: form for one, form in forms.items() if form != one and _stands_alone(form)}
        return cls(spelt, 2 * decomposed > len(accented))

    def write(self, text: str) -> str:
        spelt = "".join(self.forms.get(character, character) for character in text)
        return unicodedata.normalize("NFD", spelt) if self.is_decomposed else spelt


class SpeltSegment(NamedTuple):
    source: Spelling
    draft: Spelling | None

    @classmethod
    def of(cls, segment: Segment, *, cleans_source: bool) -> "SpeltSegment":
        source = Spelling(segment.text, segment.protected, is_drafted=bool(segment.draft))
        draft = segment.draft and Spelling(segment.draft, segment.draft_protected, is_drafted=True)
        return cls(source if cleans_source else _verbatim(segment.text), draft or None)

    @classmethod
    def verbatim(cls, segment: Segment) -> "SpeltSegment":
        return cls(_verbatim(segment.text), _verbatim(segment.draft) if segment.draft else None)

    def clean(self, segment: Segment) -> Segment:
        source, draft = self
        located = draft or source
        return replace(
            segment,
            text=source.text,
            protected=source.clean_spans(segment.protected),
            draft=draft.text if draft else segment.draft,
            draft_protected=draft.clean_spans(segment.draft_protected) if draft else (),
            locations=tuple(
                one._replace(offset=located.clean_offset(one.offset)) for one in segment.locations
            ),
        )


def _verbatim(text: str) -> Spelling:
    return Spelling(text, [Span(0, len(text))], is_drafted=False)


def _clean(written: str) -> str:
    """A service that escapes what is already escaped writes "&amp;quot;"."""
    if written.isascii() and len(written) == 1:
        return written
    character = _INVISIBLE.sub("", html.unescape(html.unescape(written)))
    is_control = character in ("\n", "\r", "\t", "\f")
    return written if is_control else unicodedata.normalize("NFC", character)


def _straighten_apostrophes(characters: list[str], *, has_quotes: bool) -> None:
    """At the end of a word, the same sign may close a quotation."""
    for at in range(1, len(characters)):
        if characters[at] in _APOSTROPHES and characters[at - 1].isalnum():
            is_inner = "".join(characters[at + 1 : at + 2]).isalnum()
            characters[at] = "'" if is_inner or not has_quotes else characters[at]


def _stands_alone(form: str) -> bool:
    """Not so a letter behind the mark of an access key."""
    return len(_CHARACTER_OR_REFERENCE.findall(form)) == 1
