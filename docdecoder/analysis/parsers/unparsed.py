"""Sentences and words with no parser, for when no feature needs syntax."""

from collections.abc import Sequence

from docdecoder.analysis.parsers.settings import ParserSettings
from docdecoder.analysis.parsers.splitting import sentence_spans
from docdecoder.analysis.syntax import Sentence
from docdecoder.analysis.words import plain_sentence


class UnparsedAnalyzer:
    def __init__(self, settings: ParserSettings) -> None:
        self._settings = settings

    def split(self, texts: Sequence[str]) -> list[list[Sentence]]:
        return [
            self.parse([text[start:end] for start, end in sentence_spans(text, self._settings)])
            for text in texts
        ]

    def parse(self, texts: Sequence[str], *, tokenized: bool = False) -> list[Sentence]:
        return [plain_sentence(text, tokenized=tokenized) for text in texts]
