"""Any parallel test set, scored against its reference."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Self

from docdecoder.analysis.syntax import Sentence
from docdecoder.core.document import Document, GivenGender
from docdecoder.core.files import FilePath
from docdecoder.evaluation.scores.bitext import (
    LinkedPair,
    analyse,
    link_translations,
    read_counterparts,
    read_source,
)
from docdecoder.evaluation.scores.consistency import term_inconsistency
from docdecoder.evaluation.scores.measures import Measure
from docdecoder.evaluation.scores.overlap import bleu, chrf
from docdecoder.evaluation.scores.pronouns import (
    SOURCE_PRONOUNS,
    apt,
    apt_cases,
    autoprf,
    autoprf_details,
)
from docdecoder.evaluation.suites.base import Translations, spread_sample
from docdecoder.languages.registry import language_of


@dataclass(frozen=True)
class ParallelSet:
    """Raw English documents and their references. It tokenises and aligns by itself."""

    sources: Sequence[Document]
    references: Translations
    language: str
    pronouns: Collection[str] = SOURCE_PRONOUNS
    detailed: bool = False  # adds each pronoun's AutoPRF, and the reference's own inconsistency
    # By segment number and translation. Systems that are compared share most of their lines.
    _linked: dict[tuple[int, str], LinkedPair] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def read(
        cls, source: FilePath, reference: FilePath, language: str, format: str | None = None
    ) -> Self:
        documents = read_source(source, format)
        return cls(
            documents, read_counterparts(documents, reference, format, "reference"), language
        )

    def sample(self, limit: int | None) -> Self:
        """`limit` whole documents, evenly spread."""
        sources = spread_sample(self.sources, limit)
        references = spread_sample(self.references, limit)
        return replace(self, sources=sources, references=references)

    def documents(self) -> list[Document]:
        return list(self.sources)

    def genders(self) -> dict[str, list[GivenGender]]:
        return {}

    def measure(self, translations: Translations) -> dict[str, Measure]:
        outputs, references = self._link(translations), self._link(self.references)
        measures = measure_linked(outputs, references, self.language, self.pronouns, self.detailed)
        if language_of(
            self.language
        ).parsing.spacy_pipeline:  # terms need the target's nouns and lemmas
            owners = [n for n, document in enumerate(self.sources) for _ in document.segments]
            measures["inconsistent_terms"] = term_inconsistency(outputs, owners)
            if self.detailed:
                measures["inconsistent_in_reference"] = term_inconsistency(references, owners)
        return measures

    @cached_property
    def _parsed_sources(self) -> list[Sentence]:
        return analyse([part.text for document in self.sources for part in document.segments], "en")

    def _link(self, translations: Translations) -> list[LinkedPair]:
        lines = list(enumerate(chain(*translations)))
        new = [line for line in lines if line not in self._linked]
        sources = [self._parsed_sources[number] for number, _ in new]
        pairs = link_translations(sources, [text for _, text in new], self.language)
        self._linked.update(zip(new, pairs, strict=True))
        return [self._linked[line] for line in lines]


def measure_linked(
    outputs: Sequence[LinkedPair],
    references: Sequence[LinkedPair],
    language: str,
    pronouns: Collection[str] = SOURCE_PRONOUNS,
    detailed: bool = True,
) -> dict[str, Measure]:
    """The scores that need links but no tags."""
    output_texts = [pair.target.text for pair in outputs]
    reference_texts = [pair.target.text for pair in references]
    measures = {
        "bleu": bleu(output_texts, reference_texts),
        "chrf": chrf(output_texts, reference_texts),
        "apt": apt(outputs, references, language_of(language).apt, pronouns),
        "autoprf": autoprf(outputs, references, pronouns),
    }
    measures |= autoprf_details(measures["autoprf"]) | apt_cases(measures["apt"])
    if detailed and set(pronouns) == set(SOURCE_PRONOUNS):
        measures |= {f"autoprf_{one}": autoprf(outputs, references, [one]) for one in pronouns}
    return measures
