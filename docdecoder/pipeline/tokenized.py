"""--tokenized: undoing it for a seeder that takes raw text, and spelling tokens its way."""

from collections.abc import Callable
from dataclasses import replace

from docdecoder.core.document import TranslatedSegment
from docdecoder.core.results import DocumentResult
from docdecoder.languages.tokens import detokenize, tokenize, unescape
from docdecoder.pipeline.tasks import Task


def detokenize_task(task: Task, language: str) -> Task:
    def raw(text: str, language: str) -> str:
        return detokenize(unescape(text).split(), language)[0]

    segments = tuple(
        replace(
            segment,
            text=raw(segment.text, "en"),
            protected=(),
            draft_protected=(),
            draft=segment.draft and raw(segment.draft, language),
        )
        for segment in task.document.segments
    )
    nbest = task.nbest and tuple(
        [replace(entry, text=raw(entry.text, language), links=None) for entry in entries]
        for entries in task.nbest
    )
    return replace(task, document=replace(task.document, segments=segments), nbest=nbest)


def tokenize_result(result: DocumentResult, task: Task, language: str) -> DocumentResult:
    """A draft that did not change keeps its own tokens."""
    changed = {change.segment for change in result.changes}
    pairs = zip(task.document.segments, result.segments, strict=True)
    segments = (
        TranslatedSegment(given.draft)
        if given.draft and number not in changed
        else TranslatedSegment(" ".join(tokenize(own.text, language)), notes=own.notes)
        for number, (given, own) in enumerate(pairs, 1)
    )
    return replace(result, segments=tuple(segments))


def respell(result: DocumentResult, spell: Callable[[str], str]) -> DocumentResult:
    spelt = ((one, spell(one.text)) for one in result.segments)
    segments = (one if text == one.text else TranslatedSegment(text) for one, text in spelt)
    return replace(result, segments=tuple(segments))
