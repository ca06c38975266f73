"""A draft that is out of step with its source: pairing its segments anew, or refusing it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import count, groupby
from typing import BinaryIO

from docdecoder.analysis.alignment.aligner import shipped_table
from docdecoder.analysis.alignment.pairing import TranslationOdds, find_partners
from docdecoder.core.document import Document, Segment, TranslatedSegment, no_edits
from docdecoder.core.errors import InputError
from docdecoder.formats.base import SourceFile, Translations
from docdecoder.formats.mending import DraftedSource
from docdecoder.formats.side.unusable import is_placeholder
from docdecoder.languages.registry import LANGUAGES
from docdecoder.pipeline.tasks import batches, make_tasks

_MOST_UNPAIRED = 10  # segments in a row; with more, the draft is another text


@cache
def translation_odds(language: str) -> TranslationOdds | None:
    table = shipped_table(language)
    return table and TranslationOdds(table.stems)


def pair_texts(sources: Sequence[str], drafts: Sequence[str], language: str) -> list[int | None]:
    """The index of each source's draft, if it has one. With no table, the order decides."""
    drafts = ["" if is_placeholder("", draft) else draft for draft in drafts]  # such as "TBD"
    odds = translation_odds(language) if any(drafts) else None
    return find_partners(sources, drafts, odds) if odds else list(range(len(sources)))


@contextmanager
def naming_first_gap(source: SourceFile, draft: SourceFile | None) -> Iterator[None]:
    """If a draft is refused for its number of segments, tell where one is lost or added."""
    try:
        yield
    except InputError as error:
        if not (draft and draft.drafts_may_move) or (error.path, error.line) != (
            str(draft.path),
            None,
        ):
            raise
        sides = source.documents(), draft.target_documents()
        english, drafts = ([one for whole in side for one in whole.segments] for side in sides)
        texts = [one.text for one in english], [one.text for one in drafts]
        # The file is read before its language is known. The right one pairs the most.
        ways = (pair_texts(*texts, language) for language in LANGUAGES)
        partners = min(ways, key=lambda way: way.count(None))
        at = next((at for at, one in enumerate(partners) if one != at), len(english))
        place = (english[at].locate(0) if at < len(english) else "") or "end"
        cause = f"{error.cause}; they first differ at the source's {place}"
        raise InputError(error.path, None, cause) from error


class PairedSource:
    """A file whose format has paired segments by their order or ids, checked by their words.

    A draft that stands at another place in its document goes to the segment that it translates.
    One that translates none is never edited.
    """

    def __init__(self, base: SourceFile | DraftedSource, draft: SourceFile, language: str) -> None:
        self._base = base
        self._draft = draft
        self.needs_links = base.needs_links
        self.warnings: list[str] = []
        # For each document that is out of step, the place of each segment's draft.
        self._partners: dict[int, list[int | None]] = {}
        self._drafts: dict[int, list[str]] = {}
        self._pair(language)

    def documents(self) -> Iterator[Document]:
        for number, document in enumerate(self._base.documents()):
            partners = self._partners.get(number)
            yield document if partners is None else _repaired(document, partners)

    def write(self, translations: Translations, out: BinaryIO, language: str | None) -> None:
        self._base.write(self._in_draft_order(translations), out, language)

    def _in_draft_order(self, translations: Translations) -> Translations:
        for number, translated in enumerate(translations):
            if number in self._partners and translated:
                by_place = dict(zip(self._partners[number], translated, strict=True))
                drafts = enumerate(self._drafts[number])
                translated = [by_place.get(at, TranslatedSegment(text)) for at, text in drafts]
            yield translated

    def _pair(self, language: str) -> None:
        numbers, first, unpaired = count(), None, 0
        for batch in batches(make_tasks(self._base.documents())):
            segments = [one for task in batch for one in task.document.segments]
            texts = [one.text for one in segments], [one.draft or "" for one in segments]
            found = pair_texts(*texts, language)
            partners: list[int | None] = []
            for task, number in zip(batch, numbers, strict=False):
                own, start = task.document.segments, len(partners)
                places = self._usable(own, found[start : start + len(own)], start)
                partners += places
                if strays := [one for at, one in enumerate(own) if places[at] != at]:
                    self._partners[number] = places
                    self._drafts[number] = [one.draft or "" for one in own]
                    first = first or strays[0]
            self._refuse_other_text(segments, partners)
            unpaired += partners.count(None)
        if first:
            outcome = f"segments that translate nothing in the source are not edited ({unpaired})"
            self.warnings.append(f"{self._draft.path}: {_out_of_step(first)}; {outcome}")

    def _usable(
        self, segments: Sequence[Segment], found: list[int | None], start: int
    ) -> list[int | None]:
        """Count a document's partners from its `start`, and drop those that it cannot take."""
        movable = [at for at, one in enumerate(segments) if one.draft and not one.locked]
        offered = {start + at: at for at in movable if self._draft.drafts_may_move}
        places = [
            at if one == start + at else None if one is None else offered.get(one)
            for at, one in enumerate(found)
        ]
        for at in set(range(len(segments))).difference(movable):  # it is not edited in any case
            places[at] = at if places[at] is None else places[at]
        return places

    def _refuse_other_text(self, segments: list[Segment], partners: list[int | None]) -> None:
        pairs = zip(segments, partners, strict=True)
        for is_unpaired, group in groupby(pairs, lambda pair: pair[1] is None):
            run = [segment for segment, _ in group]
            if is_unpaired and len(run) > _MOST_UNPAIRED:
                cause = f"{len(run)} segments in a row do not translate their source"
                raise InputError(self._draft.path, None, f"{_out_of_step(run[0])}; {cause}")


def _out_of_step(segment: Segment) -> str:
    place = segment.locate(0) or "a segment"
    return f"{place} is not the translation of '{segment.text:.60}'"


def _repaired(document: Document, partners: Sequence[int | None]) -> Document:
    def paired(at: int, segment: Segment) -> Segment:
        if (place := partners[at]) is not None:
            other = document.segments[place]
            return replace(
                other,
                text=segment.text,
                protected=segment.protected,
                speaker=segment.speaker,
                voice=segment.voice,
                plural=segment.plural,
            )
        if segment.draft and at not in partners:  # it stays, to be reported as a mistranslation
            return replace(segment, draft_allows=no_edits)
        return replace(segment, draft=segment.text, draft_protected=(), locked=True)

    return Document(document.id, tuple(paired(*one) for one in enumerate(document.segments)))
