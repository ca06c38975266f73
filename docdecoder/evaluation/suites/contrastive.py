"""Contrastive test sets: Bawden et al. 2018, Lopes et al. 2020 and ContraPro (Müller et al. 2018).

A system is tested by ranking the reference against wrong variants, or by what it writes itself.
Either way the reference's context is given, since the right answer depends on its words.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from docdecoder.analysis.words import plain_sentence, table_form
from docdecoder.core.document import Document, GivenGender, Segment
from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, format_suffix, iter_lines, read_text
from docdecoder.core.progress import Progress, ignore
from docdecoder.evaluation.scores.measures import Measure, share
from docdecoder.evaluation.scores.overlap import chrf
from docdecoder.evaluation.suites.base import Translations, spread_sample

_BAWDEN_BLOCK = 4  # neighbouring examples that balance each other, in both of the set's parts
_MAX_KINDS = 12  # with more, no score is given for each

VariantScorer = Callable[[Document, Sequence[str]], Sequence[float]]


@dataclass(frozen=True)
class Item:
    context: tuple[tuple[str, str], ...]  # source and reference, oldest first
    source: str
    reference: str
    variants: tuple[str, ...]  # wrong ones
    pronoun: str = ""  # the reference's, if the set names it

    def document(self, name: str) -> Document:
        context = (
            Segment(source, draft=target, locked=True)
            for source, target in self.context
            if source and target
        )
        return Document(name, (*context, Segment(self.source)))

    def has_rival(self, translation: str) -> bool:
        """Whether a translation has a word that a wrong variant adds to the reference."""
        allowed = _words(self.reference)
        surplus = _words(translation) - allowed
        return any(surplus & (_words(variant) - allowed) for variant in self.variants)

    def accepts(self, translation: str) -> bool:
        """Whether it has the named pronoun, or else a mark of the reference and no rival."""
        written = _words(translation)
        if self.pronoun:
            return self.pronoun in written
        marks = [_words(self.reference) - _words(variant) for variant in self.variants]
        return all(written & mark for mark in marks if mark) and not self.has_rival(translation)


@dataclass(frozen=True)
class ContrastiveSet:
    examples: Sequence[Item]
    block: int = 1  # examples that a sample keeps together

    @classmethod
    def read(cls, path: FilePath) -> Self:
        """Read one of Bawden's `.json` files, or else JSON Lines with an example on each."""
        in_blocks = format_suffix(path) == ".json"
        examples = list(_read_blocks(path) if in_blocks else _read_json_lines(path))
        if not examples:
            raise InputError(path, None, "has no examples")
        return cls(examples, _BAWDEN_BLOCK if in_blocks else 1)

    def sample(self, limit: int | None) -> Self:
        return replace(self, examples=spread_sample(self.examples, limit, self.block))

    def documents(self) -> list[Document]:
        return [example.document(str(number)) for number, example in enumerate(self.examples, 1)]

    def genders(self) -> dict[str, list[GivenGender]]:
        return {}

    def rank(
        self, score_variants: VariantScorer, progress: Progress = ignore
    ) -> dict[str, Measure]:
        """An example is right if its reference scores above every variant; a tie is wrong."""
        right = []
        for example, document in zip(self.examples, self.documents(), strict=True):
            # Sorted, so that the order gives the scorer no hint.
            texts = sorted({example.reference, *example.variants})
            scores = dict(zip(texts, score_variants(document, texts), strict=True))
            progress(1)
            right.append(all(scores[example.reference] > scores[text] for text in example.variants))
        return self._accuracies(right)

    def measure(self, translations: Translations) -> dict[str, Measure]:
        outputs = [segments[-1] for segments in translations]
        pairs = list(zip(self.examples, outputs, strict=True))
        return {
            **self._accuracies([example.accepts(output) for example, output in pairs]),
            "rivals": share([example.has_rival(output) for example, output in pairs]),
            "chrf": chrf(outputs, [example.reference for example in self.examples]),
        }

    def _accuracies(self, right: Sequence[bool]) -> dict[str, Measure]:
        measures = {"accuracy": share(right)}
        pronouns = sorted({example.pronoun for example in self.examples} - {""})
        for pronoun in pronouns if len(pronouns) <= _MAX_KINDS else ():
            chosen = np.array([example.pronoun == pronoun for example in self.examples])
            measures[f"accuracy_{pronoun}"] = share(chosen & right, chosen)
        return measures


def _words(text: str) -> Counter[str]:
    return Counter(table_form(word.form) for word in plain_sentence(text).words)


def _read_json_lines(path: FilePath) -> Iterator[Item]:
    for number, line in enumerate(iter_lines(path), 1):
        if not line.strip():
            continue
        record = _parse_json(path, line, number)
        try:
            sources, targets = _texts(record["src_context"]), _texts(record["tgt_context"])
            if len(sources) != len(targets):
                raise ValueError("src_context and tgt_context differ in length")
            source, reference, pronoun = _texts(
                [record["src"], record["ref"], record.get("ref_pronoun") or ""]
            )
            variants = _texts(record["contrastive"])
            yield _example([*sources, source], [*targets, reference], variants, table_form(pronoun))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(path, number, _describe(error)) from None


def _read_blocks(path: FilePath) -> Iterator[Item]:
    blocks = _parse_json(path, read_text(path), 1)
    if not isinstance(blocks, dict):
        raise InputError(path, None, "expected an object with a block of examples under each key")
    for name, block in blocks.items():
        try:
            if "examples" in block:  # lexical choice
                cases = [(case["src"], case["trg"]) for case in block["examples"]]
            else:  # anaphora
                cases = [(block["src"], targets) for targets in block["trg"]]
            for sources, targets in cases:
                right = targets["semi-correct" if "semi-correct" in targets else "correct"]
                yield _example(_texts(sources), _texts(right), _texts(targets["incorrect"])[-1:])
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(path, None, f"block {name[:40]}: {_describe(error)}") from None


def _example(
    sources: Sequence[str], targets: Sequence[str], variants: Sequence[str], pronoun: str = ""
) -> Item:
    if len(sources) != len(targets):
        raise ValueError("the source and the reference differ in their number of sentences")
    if not (sources and sources[-1] and targets[-1] and variants and all(variants)):
        raise ValueError("an example needs a source, a reference and a wrong variant")
    *context, (source, reference) = zip(sources, targets, strict=True)
    return Item(tuple(context), source, reference, tuple(variants), pronoun)


def _texts(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(text, str) for text in value):
        raise ValueError("sentences must be strings, and several of them a list")
    # A lone surrogate is valid JSON but no text.
    return [" ".join(text.encode(errors="replace").decode().split()) for text in value]


def _parse_json(path: FilePath, text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(path, first_line + error.lineno - 1, f"not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(
            path, first_line, "the JSON nests too deeply or has a huge number"
        ) from None


def _describe(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"the field {error} is missing"
    return str(error) if isinstance(error, ValueError) else "not the shape of a contrastive example"
