"""Documents as the file formats hand them to the decoder, and translations as they come back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, cast, get_args

from docdecoder.core.errors import UsageError, describe_unknown

PersonGender = Literal["female", "male", "neutral"]


class Span(NamedTuple):
    """Character offsets into a text; `end` is exclusive."""

    start: int
    end: int


class Replacement(NamedTuple):
    """New text for the characters of a text from `start` to `end`."""

    start: int
    end: int
    text: str


def apply_replacements(text: str, replacements: Iterable[Replacement]) -> str:
    """They must not overlap. Insertions at one offset keep their order."""
    parts, done = [], 0
    for start, end, new in sorted(replacements, key=lambda one: (one.start, one.end)):
        parts += [text[done:start], new]
        done = end
    return "".join(parts) + text[done:]


def no_edits(replacements: Sequence[Replacement]) -> bool:
    """What a draft allows whose findings are all left to a person."""
    return not replacements


class Location(NamedTuple):
    """Where a person finds a segment's text in its file, from a character of that text on."""

    offset: int
    label: str  # such as "line 12", "cue 7" or "unit intro"
    line: int | None = None  # of the file, if that is text
    context: str = ""  # such as a cue's time, or the developer's note on a string

    @classmethod
    def at_line(cls, number: int) -> "Location":
        return cls(0, f"line {number}", number)


class PluralForm(NamedTuple):
    """Which form of a program's message a segment is."""

    message: str  # the same for all forms of one string, and for no other string of the document
    category: str  # as in ICU: "one", "other", or "=1" for a form that covers that number alone


# Whose words a segment is: the text's one voice, a product's to its user, anybody's, another's
# than the segment before, or anybody's after a pause that may end a scene.
Voice = Literal["narrator", "interface", "anybody", "new", "scene"]


@dataclass(frozen=True)
class Segment:
    """A run of plain text that is translated as a unit: a paragraph, a line, an XLIFF segment.

    It may hold several sentences, but no markup and no line breaks.
    """

    text: str
    protected: tuple[Span, ...] = ()  # to be copied verbatim, such as inline code
    draft: str | None = None  # an existing translation
    locked: bool = False  # the draft is final and serves only as context
    speaker: str | None = None  # who "I" is
    draft_protected: tuple[Span, ...] = ()  # of the draft, which no edit may touch
    locations: tuple[Location, ...] = ()  # in order; of the draft if there is one, else of the text
    voice: Voice = "narrator"
    plural: PluralForm | None = None
    earlier_text: str | None = None  # the English that an outdated draft was written for
    # Strings of the same catalogue that speak to the reader, each with its translation.
    peers: tuple[tuple[str, str], ...] = field(default=(), repr=False, compare=False)
    # Whether the draft's file can take some edits; None if it takes any.
    draft_allows: Callable[[Sequence[Replacement]], bool] | None = field(
        default=None, repr=False, compare=False
    )

    def location(self, offset: int) -> Location:
        """The one that holds a character. Its label is empty if the format has none."""
        earlier = (one for one in reversed(self.locations) if one.offset <= offset)
        return next(earlier, Location(0, ""))

    def locate(self, offset: int) -> str:
        return self.location(offset).label


@dataclass(frozen=True)
class Document:
    """The segments that share a context."""

    id: str
    segments: tuple[Segment, ...]

    def with_drafts(self, drafts: Iterable[str]) -> "Document":
        """An empty draft is none, and a locked segment keeps its own."""
        segments = (
            segment if segment.locked else replace(segment, draft=draft or None, draft_allows=None)
            for segment, draft in zip(self.segments, drafts, strict=True)
        )
        return Document(self.id, tuple(segments))


@dataclass(frozen=True)
class TranslatedSegment:
    """A segment's translation. Formats use `links` to put inline markup back."""

    text: str
    links: tuple[tuple[Span, Span], ...] = ()  # (source word, target word)
    notes: tuple[str, ...] = ()  # what was changed in its draft and why, for formats with notes
    # The edits that make `text` of `Segment.draft`, in order; None if it is not an edited draft.
    replacements: tuple[Replacement, ...] | None = None
    is_reviewed: bool = False  # a person has typed it, or has accepted all its changes


class GlossaryEntry(NamedTuple):
    source: str
    target: str
    line: int


@dataclass(frozen=True)
class GivenGender:
    """A gender that the user states for a name, a noun, a speaker, "I" or "you"."""

    name: str
    gender: PersonGender
    segment: int | None = None  # from 0 within the document; None holds for all of it

    @classmethod
    def checked(cls, name: str, gender: str) -> "GivenGender":
        genders = get_args(PersonGender)
        if str(gender).strip().lower() not in genders:
            raise UsageError(describe_unknown("gender", str(gender), genders))
        return cls(str(name).strip(), cast(PersonGender, gender.strip().lower()))


def glossary_entries(terms: Mapping[str, str]) -> tuple[GlossaryEntry, ...]:
    """Each has its place in the mapping for a line number."""
    return tuple(GlossaryEntry(*pair, line) for line, pair in enumerate(terms.items(), 1))
