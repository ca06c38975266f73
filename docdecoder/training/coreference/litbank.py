"""LitBank's coreference, which covers people, places, buildings and vehicles but no other thing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from docdecoder.analysis.syntax import Analyzer, Sentence, WordRef
from docdecoder.core.document import Span
from docdecoder.core.files import read_text
from docdecoder.languages.tokens import detokenize
from docdecoder.training.coreference.parsing import Annotated

_MENTION_EDGE = re.compile(r"(\(?)(\d+)(\)?)")


def read_litbank(path: Path, analyzer: Analyzer) -> Iterator[Annotated]:
    for document in read_text(path).split("#begin document")[1:]:
        lines = (line for line in document.split("\n")[1:] if not line.startswith("#"))
        runs = groupby(lines, lambda line: bool(line.strip()))
        rows = [[line.split("\t") for line in run] for is_filled, run in runs if is_filled]
        joined = [detokenize([row[3] for row in own], "en") for own in rows]
        sentences = analyzer.parse([text for text, _ in joined])
        chains = defaultdict(list)
        for number, (own, (_, spans)) in enumerate(zip(rows, joined, strict=True)):
            for chain, span in _mentions([row[-1] for row in own], spans):
                chains[chain].append(WordRef(number, _head(sentences[number], span)))
        yield Annotated(sentences, [tuple(sorted(set(one))) for one in chains.values()])


def _mentions(marks: Sequence[str], spans: Sequence[Span]) -> Iterator[tuple[str, Span]]:
    starts = defaultdict(list)
    for mark, span in zip(marks, spans, strict=True):
        for opens, chain, closes in _MENTION_EDGE.findall(mark):
            if opens:
                starts[chain].append(span.start)
            if closes and starts[chain]:
                yield chain, Span(starts[chain].pop(), span.end)


def _head(sentence: Sentence, span: Span) -> int:
    words = sentence.words
    inside = [
        at for at, word in enumerate(words) if word.start < span.end and span.start < word.end
    ]
    return next(at for at in inside if words[at].head not in inside)
