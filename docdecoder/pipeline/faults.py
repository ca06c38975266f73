"""Findings that no edit mends: what a draft lacks, and what a model failed at."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Span
from docdecoder.core.results import FindingResult, SentenceResult
from docdecoder.features.omissions import find_omissions
from docdecoder.pipeline.state import DocumentState
from docdecoder.seeds.guards import Guards
from docdecoder.seeds.units import UNTRANSLATED, Fault

_FARTHEST_MOVE = 3  # sentences, of a clause within its paragraph


def fault_findings(
    document: DocumentState, sentences: Sequence[SentenceResult]
) -> Iterator[FindingResult]:
    passage, verdicts = document.passage, document.verdicts
    taken = set()
    for index, (kind, span, reason) in _faults(document, sentences):
        unit, sentence = passage.units[index], sentences[index]
        segment = passage.document.segments[unit.segment]
        words = segment.text[unit.offset + span.start : unit.offset + span.end]
        first = sum(word.end <= span.start for word in unit.source.sentence.words)
        while (index, first, kind) in taken:  # each needs a word of its own for its verdict
            first += 1
        taken.add((index, first, kind))
        released = (kind, *verdicts.sentence_name(index), words, span.start)
        id, accepted = verdicts.find([WordRef(index, first)], kind, [released])
        location = segment.location(unit.place_offset)
        yield FindingResult(
            id=id,
            feature=kind,
            status="rejected" if accepted is False else "suggested",
            probability=None,
            reason=reason,
            place=location.label,
            line=location.line,
            sentence=sentence.sentence,
            segment=sentence.segment,
            source=sentence.source,
            before=sentence.seed,
            after=None,
            words=words,
            proposal=None,
            group=id,
        )


def untranslated_warnings(document: DocumentState) -> Iterator[str]:
    for number, (unit, (seed, *_)) in enumerate(
        zip(document.passage.units, document.seeds.hypotheses, strict=True), 1
    ):
        if number - 1 in document.typed.written:
            continue
        if any(one.kind == UNTRANSLATED and one.span == unit.source.span for one in seed.faults):
            outcome, english = "copied" if seed.text else "left out", unit.source.text
            yield f"sentence {number} has no translation, so it is {outcome}: {english:.80}"


def _faults(
    document: DocumentState, sentences: Sequence[SentenceResult]
) -> Iterator[tuple[int, Fault]]:
    """Each with the index of its sentence."""
    units, typed = document.passage.units, document.typed.written
    for index, (seed, *_) in enumerate(document.seeds.hypotheses):
        yield from ((index, fault) for fault in seed.faults if index not in typed)
    if not document.setup.features:  # the plain profile passes no judgement on a draft
        return
    for number, group in groupby(range(len(units)), key=lambda index: units[index].segment):
        segment, own = document.passage.document.segments[number], list(group)
        if segment.locked or not segment.draft:
            continue
        if segment.earlier_text and typed.keys().isdisjoint(own):
            reason = f'this translation was written for an earlier text: "{segment.earlier_text}"'
            yield own[0], Fault("outdated", units[own[0]].source.span, reason)
        key = "faults", number, *(sentences[index].result for index in own)
        yield from document.once(key, partial(list, _segment_faults(document, sentences, own)))


def _segment_faults(
    document: DocumentState, sentences: Sequence[SentenceResult], own: Sequence[int]
) -> Iterator[tuple[int, Fault]]:
    units, language = document.passage.units, document.setup.language
    segment = document.passage.document.segments[units[own[0]].segment]
    # The whole segment is searched, as a translator may move an item to another sentence.
    translation = " ".join(sentences[index].result for index in own)
    for (start, end), kind in find_omissions(segment, translation, language):
        index = [own[0], *(at for at in own if units[at].offset <= start)][-1]
        span = Span(start - units[index].offset, end - units[index].offset)
        yield index, Fault("omission", span, f"the translation lacks this {kind}")
    for index in own:
        source, text = units[index].source, sentences[index].result
        near = [sentences[at] for at in own if 0 < abs(at - index) <= _FARTHEST_MOVE]
        around = " ".join(one.source for one in near), " ".join(one.result for one in near)
        guards = Guards(source, text, language, is_draft=True, around=around)
        yield from ((index, fault) for fault in guards.faults)
