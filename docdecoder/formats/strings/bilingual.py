"""What XLIFF and PO share: each string stands beside its translation, which is its draft."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from typing import Any, BinaryIO

from docdecoder.core.document import (
    Document,
    Location,
    PluralForm,
    Replacement,
    Segment,
    TranslatedSegment,
    no_edits,
)
from docdecoder.formats.base import Role, Slot, SplicedFile, Translations
from docdecoder.formats.drafts import Draft, Match
from docdecoder.formats.editing.edits import EditBatch
from docdecoder.formats.editing.plaintext import PlainText
from docdecoder.formats.editing.splicing import Escape, splice, text_draft
from docdecoder.formats.markup.inline import Piece
from docdecoder.formats.origin import Origin
from docdecoder.formats.strings.message import Message, Run
from docdecoder.formats.strings.reviews import Reviews, ReviewState


@dataclass(frozen=True, kw_only=True)
class StringPair:
    source: Message
    draft: Message | None
    locked: bool = False
    is_confirmed: bool = False  # its findings are reported, but it is not edited
    earlier_text: str | None = None  # see Segment
    plural: str | None = None  # its category, if the whole string is one form of a message
    location: Location
    escape: Escape
    fill: Callable[
        [str | None], Iterable[Replacement]
    ]  # writes a new target; None copies the source
    state: ReviewState

    def slots(self, place: Any, line_of: Callable[[int], int], reviews: Reviews) -> list[Slot]:
        def locate(offset: int) -> Location:
            return self.location._replace(line=line_of(offset))

        here = (self.location,)
        segments = [
            replace(
                run.inline.segment(here), plural=self._plural_form(run, place), voice="interface"
            )
            for run in self.source.runs
        ]
        if self.draft is None:
            return Slot.together(segments, partial(self._fresh_edits, reviews), repeat(place))
        runs = self.source.counterparts(self.draft)
        if runs is None:  # nothing tells which of its words translate which
            kept = (replace(one, draft=one.text, locked=True) for one in segments)
            return [Slot(segment, lambda _: (), place) for segment in kept]
        texts = [run.plain_text() for run in runs]
        drafts = (text_draft(text, lambda _: (), text.locations(locate)) for text in texts)
        drafts = (replace(one, locked=self.locked) for one in drafts)
        if self.is_confirmed or self.earlier_text:
            drafts = (
                replace(one, allows=no_edits, earlier_text=self.earlier_text) for one in drafts
            )
        drafted = list(map(Draft.given_to, drafts, segments))
        return Slot.together(drafted, partial(self._draft_edits, reviews, texts), repeat(place))

    def _plural_form(self, run: Run, place: Any) -> PluralForm | None:
        if self.plural:  # the forms of that string are a document by themselves
            return PluralForm(f"{run.path} {run.number}", self.plural)
        if (at := run.plural_selector) is None:
            return None
        others = run.path[:at] + run.path[at + 1 :]
        return PluralForm(f"{place} {others} {run.number}", run.path[at])

    def _fresh_edits(
        self, reviews: Reviews, translations: Sequence[TranslatedSegment]
    ) -> list[Replacement]:
        if not all(translation.text for translation in translations):  # no model has filled it
            return []
        pairs = zip(self.source.runs, translations, strict=True)
        is_copy = all(run.inline.text == translation.text for run, translation in pairs)
        edits = list(self.fill(None if is_copy else self.source.render(translations)))
        if all(translation.is_reviewed for translation in translations):
            reviews.approve(self.state)
        elif edits:
            reviews.mark(self.state, ())
        return edits

    def _draft_edits(
        self,
        reviews: Reviews,
        texts: Sequence[PlainText],
        translations: Sequence[TranslatedSegment],
    ) -> list[Replacement]:
        def escape(text: str, piece: Piece) -> str:
            return self.escape(self.source.safe(text), piece)

        pairs = () if self.locked else zip(texts, translations, strict=True)
        spliced = [(new, splice(text, new, escape)) for text, new in pairs]
        if any(edits and not new.is_reviewed for new, edits in spliced):
            reviews.mark(self.state, [note for new in translations for note in new.notes])
        elif any(new.is_reviewed for new, _ in spliced):
            reviews.approve(self.state)
        return [edit for _, edits in spliced for edit in edits]


class BilingualFile(SplicedFile):
    drafts_may_move = False

    def __init__(self, source: Origin, role: Role = "hypothesis") -> None:
        self._reviews = Reviews()  # of the edits that are being gathered
        super().__init__(source, role)

    def write(self, translations: Translations, out: BinaryIO, language: str | None) -> None:
        self._reviews.clear()
        super().write(translations, out, language)

    def write_edited(
        self, batches: Iterable[EditBatch], out: BinaryIO, language: str | None
    ) -> None:
        self._reviews.clear()
        super().write_edited(batches, out, language)

    def target_documents(self) -> Iterator[Document]:
        for document in self.documents():
            if targets := tuple(Segment(s.draft) for s in document.segments if s.draft):
                yield Document(document.id, targets)

    def _slots_of(self, pair: StringPair, place: Any) -> list[Slot]:
        if pair.draft is None and any(run.inline.needs_links for run in pair.source.runs):
            self.needs_links = self.needs_links_as_draft = True
        return pair.slots(place, self._line, self._reviews)

    def _match_segments(self, documents: Iterator[Document]) -> Iterator[Match]:
        slots = (slot for _, slots in self._documents for slot in slots)
        return self._share_out(map(as_draft, slots), documents)

    def _write_text(self, edits: list[Replacement], out: BinaryIO) -> None:
        # Segments that share a unit or a file ask for the same marks.
        self._write_entries(list(dict.fromkeys([*self._reviews.edits(), *edits])), out)

    def _write_entries(self, edits: list[Replacement], out: BinaryIO) -> None:
        super()._write_text(edits, out)


def as_draft(slot: Slot) -> Draft:
    own = slot.segment
    return Draft(
        own.draft or "",
        slot.edits,
        own.draft_protected,
        own.locations,
        own.locked,
        own.draft_allows,
        own.earlier_text,
    )
