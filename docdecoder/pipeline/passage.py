"""A document as a list of sentences to translate, and the way back to its segments."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from docdecoder.analysis.alignment.sentences import align_sentences
from docdecoder.analysis.syntax import Analyzer, Sentence
from docdecoder.core.document import Document, Replacement, Segment, Span, TranslatedSegment
from docdecoder.seeds.cutting import cut_to_size, match_case, spans_within
from docdecoder.seeds.source import Source
from docdecoder.seeds.units import Unit

Cut = Callable[[Source], list[tuple[int, Source]]]
_Part = tuple[Unit, TranslatedSegment]


@dataclass(frozen=True)
class Passage:
    document: Document
    units: tuple[Unit, ...]

    @property
    def sentences(self) -> list[Sentence]:
        return [unit.source.sentence for unit in self.units]

    def join(
        self, translations: Sequence[TranslatedSegment], language: str
    ) -> list[TranslatedSegment]:
        """Put the units' translations together into the segments'."""
        parts: list[list[_Part]] = [[] for _ in self.document.segments]
        for unit, translation in zip(self.units, translations, strict=True):
            parts[unit.segment].append((unit, translation))
        return [_join(own, language) for own in parts]


def _join(parts: Sequence[_Part], language: str) -> TranslatedSegment:
    joined = ""
    links: list[tuple[Span, Span]] = []
    for unit, translation in parts:
        text = translation.text
        if unit.continues:
            text = match_case(unit.source.text, text, language)
        before = joined + unit.space_before if joined else ""
        joined = before + text
        links += [
            (_moved(source, unit.offset), _moved(target, len(before)))
            for source, target in translation.links
        ]
    notes = tuple(note for _, translation in parts for note in translation.notes)
    return TranslatedSegment(joined, tuple(links), notes, _replacements(parts))


def _replacements(parts: Sequence[_Part]) -> tuple[Replacement, ...] | None:
    if not parts or any(not unit.draft or own.replacements is None for unit, own in parts):
        return None
    return tuple(
        Replacement(start + unit.draft_offset, end + unit.draft_offset, text)
        for unit, own in parts
        for start, end, text in own.replacements or ()
    )


def _moved(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)


def whole_segments(
    documents: Sequence[Document], english: Analyzer, *, tokenized: bool
) -> list[Passage]:
    """One unit for each segment, as n-best lists and tokenised text have it."""
    parsed = iter(english.parse(_texts(documents), tokenized=tokenized))
    return [
        Passage(
            one, tuple(_whole(i, segment, next(parsed)) for i, segment in enumerate(one.segments))
        )
        for one in documents
    ]


def split_segments(
    documents: Sequence[Document], english: Analyzer, target: Analyzer, cut: Cut = cut_to_size
) -> list[Passage]:
    """One unit for each sentence. A segment's draft is shared out among its sentences."""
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

    return [Passage(document, tuple(units(document))) for document in documents]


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
