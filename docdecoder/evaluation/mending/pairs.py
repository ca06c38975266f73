"""Contrastive test sets as drafts: each item once with its right translation, once with a wrong."""

from docdecoder.core.document import Document, Segment
from docdecoder.evaluation.suites.contrastive import ContrastiveSet
from docdecoder.evaluation.suites.geneval import GenEval, Item

Pair = tuple[Document, Document]  # right and wrong in the last segment; the others are locked


def draft_pairs(suite: ContrastiveSet | GenEval) -> list[Pair]:
    if isinstance(suite, GenEval):
        rows = [(_geneval_document(item), item.reference, item.flipped) for item in suite.items]
    else:
        rows = [
            (document, one.reference, one.variants[number % len(one.variants)])
            for number, (document, one) in enumerate(
                zip(suite.documents(), suite.examples, strict=True)
            )
        ]
    return [
        (_ending_in(document, right), _ending_in(document, wrong))
        for document, right, wrong in rows
        if right != wrong
    ]


def _geneval_document(item: Item) -> Document:
    """The set has no translation of its context, so the English stands there."""
    context = [Segment(item.context, draft=item.context, locked=True)] if item.context else []
    return Document(str(item.line), (*context, Segment(item.sentence)))


def _ending_in(document: Document, draft: str) -> Document:
    return document.with_drafts([draft] * len(document.segments))
