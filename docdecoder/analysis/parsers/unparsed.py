"""Sentences and words with no parser, for when no feature needs syntax."""

from collections.abc import Sequence

from docdecoder.analysis.parsers.splitting import SplittingAnalyzer
from docdecoder.analysis.syntax import Sentence
from docdecoder.analysis.words import plain_sentence


class UnparsedAnalyzer(SplittingAnalyzer):
    def parse(self, texts: Sequence[str], *, tokenized: bool = False) -> list[Sentence]:
        return [plain_sentence(text, tokenized=tokenized) for text in texts]
