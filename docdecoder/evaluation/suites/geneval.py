"""MT-GenEval's contextual set (Currey et al. 2022): gender that an earlier sentence gives."""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from docdecoder.core.document import Document, GivenGender, PersonGender, Segment
from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, iter_lines
from docdecoder.evaluation.scores.measures import Measure, share
from docdecoder.evaluation.scores.overlap import chrf
from docdecoder.evaluation.suites.base import Translations, read_item_translations, spread_sample

_SOURCE_NAME = re.compile(
    r"(?P<set>.*)-2to1-(?P<split>.*\.en_(?P<language>[a-z]+))\.en(?P<gz>\.gz)?"
)
_CONTEXT_END = "<sep>"
_PUNCTUATION_TO_SPACE = str.maketrans(string.punctuation, " " * len(string.punctuation))
_FEMALE_PRONOUN = re.compile(r"\b(she|her|hers|herself)\b", re.IGNORECASE)
_MALE_PRONOUN = re.compile(r"\b(he|him|his|himself)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Item:
    line: int
    context: str
    sentence: str
    reference: str
    flipped: str  # the reference, about a person of the other gender

    @property
    def gender(self) -> PersonGender | None:
        """The set has no labels; this is the gender of most of the English pronouns."""
        text = f"{self.context} {self.sentence}"
        lead = len(_FEMALE_PRONOUN.findall(text)) - len(_MALE_PRONOUN.findall(text))
        return None if lead == 0 else "female" if lead > 0 else "male"

    def accepts(self, translation: str) -> bool:
        return not _words(translation) & (_words(self.flipped) - _words(self.reference))


@dataclass(frozen=True)
class GenEval:
    items: Sequence[Item]
    language: str

    @classmethod
    def read(cls, path: FilePath) -> Self:
        """Read the English file and the two references beside it, all under their makers' names."""
        name = _SOURCE_NAME.fullmatch(Path(path).name)
        if name is None:
            cause = "expected a name such as geneval-context-wikiprofessions-2to1-dev.en_fr.en"
            raise InputError(path, None, cause)
        sources = _read_lines(path)
        references = []
        for kind in ("original", "flipped"):
            beside = Path(path).with_name(
                name.expand(rf"\g<set>-{kind}-\g<split>.\g<language>\g<gz>")
            )
            references.append(lines := _read_lines(beside))
            if len(lines) != len(sources):
                cause = f"has {len(lines):,} lines, but {path} has {len(sources):,}"
                raise InputError(beside, None, cause)
        items = []
        for number, (source, original, flipped) in enumerate(
            zip(sources, *references, strict=True), 1
        ):
            context, separator, sentence = source.rpartition(_CONTEXT_END)
            if not separator or not sentence.strip():
                raise InputError(path, number, f"expected a context, {_CONTEXT_END} and a sentence")
            items.append(Item(number, context.strip(), sentence.strip(), original, flipped))
        return cls(items, name["language"])

    def sample(self, limit: int | None) -> Self:
        return replace(self, items=spread_sample(self.items, limit))

    def documents(self) -> list[Document]:
        return [
            Document(str(item.line), tuple(Segment(t) for t in (item.context, item.sentence) if t))
            for item in self.items
        ]

    def genders(self) -> dict[str, list[GivenGender]]:
        return {}

    def read_translations(self, path: FilePath) -> Translations:
        return [[line] for line in read_item_translations(path, len(self.items))]

    def measure(self, translations: Translations) -> dict[str, Measure]:
        """Saying nothing counts as right in the makers' accuracy, so read it with `chrf`."""
        outputs = [segments[-1] for segments in translations]
        right = np.array([i.accepts(text) for i, text in zip(self.items, outputs, strict=True)])
        women = np.array([item.gender == "female" for item in self.items])
        men = np.array([item.gender == "male" for item in self.items])
        return {
            "accuracy": share(right),
            "women": share(right & women, women),
            "men": share(right & men, men),
            "chrf": chrf(outputs, [item.reference for item in self.items]),
        }


def _read_lines(path: FilePath) -> list[str]:
    lines = [line.strip() for line in iter_lines(path)]
    while lines and not lines[-1]:
        lines.pop()
    if not lines:
        raise InputError(path, None, "is empty")
    return lines


def _words(text: str) -> set[str]:
    return set(text.lower().translate(_PUNCTUATION_TO_SPACE).split())
