"""Sentences and words with no parser, for when no feature needs syntax."""

from collections.abc import Sequence

import regex

from docdecoder.alignment.words import plain_sentence
from docdecoder.analysis.syntax import Sentence

# After a word that is too long to be an abbreviation, and before a capital.
_SENTENCE_BREAK = regex.compile(r"(?<=(?:[\p{Ll}\d]{4}\.|[!?])[\"”»)]?)\s+(?=[\"“«(¿¡]?\p{Lu})")


class UnparsedAnalyzer:
    def split(self, texts: Sequence[str]) -> list[list[Sentence]]:
        return [self.parse(_SENTENCE_BREAK.split(text.strip())) for text in texts]

    def parse(self, texts: Sequence[str], *, tokenized: bool = False) -> list[Sentence]:
        return [plain_sentence(text, tokenized=tokenized) for text in texts]
