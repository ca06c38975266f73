"""A document as a list of sentences to translate, and the way back to its segments."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby, islice

from docdecoder.analysis.alignment.sentences import align_sentences
from docdecoder.analysis.syntax import Analyzer, Sentence
from docdecoder.core.document import (
    Document,
    Replacement,
    Segment,
    Span,
    TranslatedSegment,
    apply_replacements,
)
from docdecoder.pipeline.pairing import pair_texts
from docdecoder.pipeline.spelling import Spelling, SpeltSegment, Style
from docdecoder.seeds.cutting import cut_to_size, match_case, spans_within
from docdecoder.seeds.source import Source
from docdecoder.seeds.units import Unit, with_names

Cut = Callable[[Source], list[tuple[int, Source]]]
_Part = tuple[Unit, TranslatedSegment, bool]  # the last says that the user has typed it


@dataclass(frozen=True)
class Passage:
    document: Document  # in the clean spelling, as the units are
    units: tuple[Unit, ...]
    spellings: tuple[SpeltSegment, ...]
    language: str | None = None  # by which the sentences of a draft are checked against theirs

    @classmethod
    def joined(cls, passages: Sequence["Passage"]) -> "Passage":
        """Several as one."""
        segments: list[Segment] = []
        units: list[Unit] = []
        for number, passage in enumerate(passages):
            units += (replace(one, segment=one.segment + len(segments)) for one in passage.units)
            for one in passage.document.segments:
                form = one.plural and one.plural._replace(message=f"{number} {one.plural.message}")
                segments.append(replace(one, plural=form))
        spellings = tuple(one for passage in passages for one in passage.spellings)
        return cls(Document("", tuple(segments)), tuple(units), spellings, passages[0].language)

    @property
    def sentences(self) -> list[Sentence]:
        return [unit.source.sentence for unit in self.units]

    def allows(self, index: int, replacements: Sequence[Replacement]) -> bool:
        """Whether the file can take these edits of a unit's draft."""
        unit = self.units[index]
        if not unit.draft or not replacements:
            return True
        takes = self.document.segments[unit.segment].draft_allows
        if unit.locked or index in self._unpaired:
            return False
        return takes is None or takes(self.restored(unit, replacements))

    def as_written(self, index: int, text: str) -> str:
        """A translation of a unit, in the spelling of its draft."""
        unit = self.units[index]
        if not unit.draft:
            return text
        return self.restored(unit, [Replacement(0, len(unit.draft), text)])[0].text

    def source_as_written(self, index: int) -> str:
        unit = self.units[index]
        source = self.spellings[unit.segment].source
        return source.written[slice(*source.written_span(_moved(unit.source.span, unit.offset)))]

    def join(
        self, translations: Sequence[TranslatedSegment], language: str, typed: Container[int] = ()
    ) -> list[TranslatedSegment]:
        """Put the units' translations together into the segments', as the user spells them.

        Those with the indices `typed` are in that spelling already.
        """
        parts: list[list[_Part]] = [[] for _ in self.spellings]
        for index, (unit, translation) in enumerate(zip(self.units, translations, strict=True)):
            parts[unit.segment].append((unit, translation, index in typed))
        joined = []
        for (source, draft), own in zip(self.spellings, parts, strict=True):
            whole = self._edited(draft, own) if draft else _concatenated(source, own, language)
            notes = tuple(note for _, one, _ in own for note in one.notes)
            joined.append(replace(whole, notes=notes, is_reviewed=_is_reviewed(own)))
        return joined

    def _edited(self, draft: Spelling, parts: Sequence[_Part]) -> TranslatedSegment:
        edits: list[Replacement] = []
        for unit, translation, is_typed in parts:
            if is_typed:
                edits.append(self.retyped(unit, translation.text))
            elif translation.text != unit.draft:
                whole = [Replacement(0, len(unit.draft or ""), translation.text)]
                edits += self.restored(unit, translation.replacements or whole)
        return TranslatedSegment(apply_replacements(draft.written, edits), replacements=(*edits,))

    def retyped(self, unit: Unit, text: str) -> Replacement:
        """The edit of a segment's draft that puts a text, as it is, in the place of a unit's."""
        draft = self.spellings[unit.segment].draft
        assert draft is not None
        span = _moved(Span(0, len(unit.draft or "")), unit.draft_offset)
        return Replacement(*draft.written_span(span), text)

    def restored(self, unit: Unit, replacements: Sequence[Replacement]) -> list[Replacement]:
        """Edits of a unit's draft, as edits of its segment's as that is written."""
        draft, offset = self.spellings[unit.segment].draft, unit.draft_offset
        assert draft is not None
        moved = (Replacement(a + offset, b + offset, text) for a, b, text in sorted(replacements))
        return [draft.restore(one, self._style) for one in moved]

    @cached_property
    def _style(self) -> Style:
        return Style.of(draft for _, draft in self.spellings if draft)

    @cached_property
    def _unpaired(self) -> set[int]:
        """The units whose draft translates another sentence of their paragraph, or none."""
        unpaired: set[int] = set()
        for _, group in groupby(enumerate(self.units), lambda one: one[1].segment):
            indices, units = zip(*group, strict=True)
            if self.language and len(units) > 1:
                texts = [one.source.text for one in units], [one.draft or "" for one in units]
                partners = pair_texts(*texts, self.language)
                unpaired.update(index for at, index in enumerate(indices) if partners[at] != at)
        return unpaired


def are_strings(documents: Sequence[Document]) -> bool:
    """Whether the documents of one input are parts of a catalogue."""
    voices = {segment.voice for document in documents for segment in document.segments}
    return len(documents) > 1 and voices == {"interface"}


def _is_reviewed(parts: Sequence[_Part]) -> bool:
    """Whether a person has worked on a segment, and has seen to all in it that is ours."""
    done = [one.is_reviewed for unit, one, _ in parts if one.is_reviewed or one.text != unit.draft]
    return bool(done) and all(done)


def _concatenated(source: Spelling, parts: Sequence[_Part], language: str) -> TranslatedSegment:
    joined = ""
    links: list[tuple[Span, Span]] = []
    for unit, translation, is_typed in parts:
        text = translation.text
        if unit.continues and not is_typed:
            text = match_case(unit.source.text, text, language)
        before = joined + unit.space_before if joined else ""
        joined = before + text
        links += [
            (source.written_span(_moved(own, unit.offset)), _moved(target, len(before)))
            for own, target in translation.links
        ]
    return TranslatedSegment(joined, tuple(links))


def _moved(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)


def whole_segments(
    documents: Sequence[Document], english: Analyzer, *, tokenized: bool
) -> list[Passage]:
    """One unit for each segment, spelt as it is, as n-best lists and tokenised text have it."""
    parsed = iter(english.parse(_texts(documents), tokenized=tokenized))
    return [
        Passage(
            one,
            with_names(_whole(i, segment, next(parsed)) for i, segment in enumerate(one.segments)),
            tuple(map(SpeltSegment.verbatim, one.segments)),
        )
        for one in documents
    ]


def split_segments(
    documents: Sequence[Document],
    english: Analyzer,
    target: Analyzer,
    cut: Cut = cut_to_size,
    *,
    language: str | None = None,
    cleans: bool = True,
) -> list[Passage]:
    """One unit for each sentence. A segment's draft is shared out among its sentences.

    Without `cleans`, the English is spelt as it is.
    """
    spellings = [
        tuple(SpeltSegment.of(segment, cleans_source=cleans) for segment in document.segments)
        for document in documents
    ]
    documents = [
        Document(document.id, tuple(map(SpeltSegment.clean, own, document.segments)))
        for document, own in zip(documents, spellings, strict=True)
    ]
    split = iter(english.split(_texts(documents)))

    def units(document: Document) -> Iterator[Unit]:
        for index, segment in enumerate(document.segments):
            sentences = next(split)
            if segment.draft is None:
                yield from _sentence_units(index, segment, sentences, cut)
            elif len(sentences) == 1:
                yield _whole(index, segment, sentences[0])
            else:
                yield from _draft_units(index, segment, sentences, english, target)

    cuts = [tuple(units(document)) for document in documents]
    if are_strings(documents):  # all of them tell what is a name
        named = iter(with_names(chain.from_iterable(cuts)))
        cuts = [tuple(islice(named, len(own))) for own in cuts]
    else:
        cuts = list(map(with_names, cuts))
    return [Passage(*parts, language) for parts in zip(documents, cuts, spellings, strict=True)]


def _texts(documents: Sequence[Document]) -> list[str]:
    return [segment.text for document in documents for segment in document.segments]


def _whole(index: int, segment: Segment, sentence: Sentence) -> Unit:
    offset = max(0, segment.text.find(sentence.text))
    source, protected = _source(segment, offset, sentence), segment.draft_protected
    return Unit(index, offset, source, segment.draft, segment.locked, draft_protected=protected)


def _source(segment: Segment, offset: int, sentence: Sentence) -> Source:
    return Source(sentence, spans_within(segment.protected, offset, offset + len(sentence.text)))


def _spans(text: str, sentences: Sequence[Sentence]) -> list[Span]:
    spans, position = [], 0
    for sentence in sentences:
        start = text.index(sentence.text, position)
        position = start + len(sentence.text)
        spans.append(Span(start, position))
    return spans


def _sentence_units(
    index: int, segment: Segment, sentences: Sequence[Sentence], cut: Cut
) -> list[Unit]:
    units, previous_end = [], 0
    for span, sentence in zip(_spans(segment.text, sentences), sentences, strict=True):
        for inner, part in cut(_source(segment, span.start, sentence)):
            offset = span.start + inner
            space = segment.text[previous_end:offset]
            units.append(Unit(index, offset, part, space_before=space, continues=inner > 0))
            previous_end = offset + len(part.text)
    return units


def _draft_units(
    index: int, segment: Segment, sentences: Sequence[Sentence], english: Analyzer, target: Analyzer
) -> list[Unit]:
    draft = segment.draft or ""
    (drafted,) = target.split([draft]) if draft.strip() else ([],)
    if not drafted:
        return [_whole(index, segment, english.parse([segment.text])[0])]
    source_spans, draft_spans = _spans(segment.text, sentences), _spans(draft, drafted)
    units, previous_end = [], 0
    for own, theirs in align_sentences([s.text for s in sentences], [s.text for s in drafted]):
        offset, end = source_spans[own[0]].start, source_spans[own[-1]].end
        sentence = (
            sentences[own[0]] if len(own) == 1 else english.parse([segment.text[offset:end]])[0]
        )
        draft_start, draft_end = draft_spans[theirs[0]].start, draft_spans[theirs[-1]].end
        source, text = _source(segment, offset, sentence), draft[draft_start:draft_end]
        space = draft[previous_end:draft_start]
        protected = spans_within(segment.draft_protected, draft_start, draft_end)
        units.append(
            Unit(index, offset, source, text, segment.locked, space, False, draft_start, protected)
        )
        previous_end = draft_end
    return units
