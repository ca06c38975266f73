"""What XLIFF and PO share: each string stands beside its translation, which is its draft."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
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
from docdecoder.core.errors import InputError
from docdecoder.formats.base import Slot, SplicedFile
from docdecoder.formats.drafts import Draft, Match
from docdecoder.formats.editing.plaintext import PlainText
from docdecoder.formats.editing.splicing import Escape, splice, text_draft
from docdecoder.formats.markup.inline import Piece
from docdecoder.formats.strings.message import Message, Run


@dataclass(frozen=True, kw_only=True)
class StringPair:
    source: Message
    draft: Message | None
    locked: bool = False
    is_confirmed: bool = False  # its findings are reported, but it is not edited
    earlier_text: str | None = None  # see Segment
    plural: str | None = None  # its category, if the whole string is one form of a message
    label: str  # of its location
    escape: Escape
    fill: Callable[
        [str | None], Iterable[Replacement]
    ]  # writes a new target; None copies the source
    mark: Callable[[Sequence[str]], Iterable[Replacement]]  # an edited draft for review, with notes

    def slots(self, place: Any) -> list[Slot]:
        here = (Location(0, self.label),)
        segments = [
            replace(
                run.inline.segment(here), plural=self._plural_form(run, place), voice="interface"
            )
            for run in self.source.runs
        ]
        if self.draft is None:
            return Slot.together(segments, self._fresh_edits, repeat(place))
        runs = self.source.counterparts(self.draft)
        if runs is None:  # nothing tells which of its words translate which
            kept = (replace(one, draft=one.text, locked=True) for one in segments)
            return [Slot(segment, lambda _: (), place) for segment in kept]
        texts = [run.plain_text() for run in runs]
        drafts = (replace(text_draft(text, lambda _: (), ()), locked=self.locked) for text in texts)
        if self.is_confirmed or self.earlier_text:
            drafts = (
                replace(one, allows=no_edits, earlier_text=self.earlier_text) for one in drafts
            )
        drafted = list(map(Draft.given_to, drafts, segments))
        return Slot.together(drafted, lambda new: self._draft_edits(texts, new), repeat(place))

    def _plural_form(self, run: Run, place: Any) -> PluralForm | None:
        if self.plural:  # the forms of that string are a document by themselves
            return PluralForm(f"{run.path} {run.number}", self.plural)
        if (at := run.plural_selector) is None:
            return None
        others = run.path[:at] + run.path[at + 1 :]
        return PluralForm(f"{place} {others} {run.number}", run.path[at])

    def _fresh_edits(self, translations: Sequence[TranslatedSegment]) -> Iterable[Replacement]:
        if not all(translation.text for translation in translations):  # no model has filled it
            return ()
        pairs = zip(self.source.runs, translations, strict=True)
        is_copy = all(run.inline.text == translation.text for run, translation in pairs)
        return self.fill(None if is_copy else self.source.render(translations))

    def _draft_edits(
        self, texts: Sequence[PlainText], translations: Sequence[TranslatedSegment]
    ) -> list[Replacement]:
        def escape(text: str, piece: Piece) -> str:
            return self.escape(self.source.safe(text), piece)

        pairs = () if self.locked else zip(texts, translations, strict=True)
        edits = [edit for text, new in pairs for edit in splice(text, new, escape)]
        notes = [note for translation in translations for note in translation.notes]
        return [*edits, *self.mark(notes)] if edits else []


class BilingualFile(SplicedFile):
    drafts_may_move = False

    def target_documents(self) -> Iterator[Document]:
        for document in self.documents():
            if targets := tuple(Segment(s.draft) for s in document.segments if s.draft):
                yield Document(document.id, targets)

    def _slots_of(self, pair: StringPair, place: Any) -> list[Slot]:
        if pair.draft is None and any(run.inline.needs_links for run in pair.source.runs):
            self.needs_links = self.needs_links_as_draft = True
        return pair.slots(place)

    def _match_segments(self, documents: Iterator[Document]) -> Iterator[Match]:
        slots = (slot for _, slots in self._documents for slot in slots)
        return self._share_out(map(as_draft, slots), documents)

    def _refuse_other_language(self, declared: str | None, language: str | None, line: int) -> None:
        if declared and language and not declared.lower().startswith(language.lower()):
            cause = f"its target language is '{declared}', not '{language}'"
            raise InputError(self.path, line, cause)

    def _write_text(self, edits: list[Replacement], out: BinaryIO) -> None:
        # Segments that share a unit or a file ask for the same marks.
        super()._write_text(list(dict.fromkeys(edits)), out)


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
