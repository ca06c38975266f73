"""Any parallel test set, scored against its reference."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

from docdecoder.discourse.entities import GivenGender
from docdecoder.document import Document
from docdecoder.evaluation.bitext import (
    LinkedPair,
    analyse,
    link_translations,
    read_counterparts,
    read_source,
)
from docdecoder.evaluation.consistency import term_inconsistency
from docdecoder.evaluation.measures import Measure
from docdecoder.evaluation.overlap import bleu, chrf
from docdecoder.evaluation.pronoun_scores import (
    APT_SETTINGS,
    SOURCE_PRONOUNS,
    AptSettings,
    apt,
    autoprf,
)
from docdecoder.evaluation.suites import Translations
from docdecoder.formats.files import FilePath
from docdecoder.models.downloads import SPACY_PIPELINES


@dataclass(frozen=True)
class ParallelSet:
    """Raw English documents and their references. It tokenises and aligns by itself."""

    sources: Sequence[Document]
    references: Translations
    language: str
    pronouns: Collection[str] = SOURCE_PRONOUNS

    @classmethod
    def read(
        cls, source: FilePath, reference: FilePath, language: str, format: str | None = None
    ) -> Self:
        documents = read_source(source, format)
        return cls(
            documents, read_counterparts(documents, reference, format, "reference"), language
        )

    def documents(self) -> list[Document]:
        return list(self.sources)

    def genders(self) -> dict[str, list[GivenGender]]:
        return {}

    def measure(self, translations: Translations) -> dict[str, Measure]:
        references = self._linked_references
        sources = [pair.source for pair in references]
        outputs = link_translations(sources, list(chain(*translations)), self.language)
        measures = measure_linked(outputs, references, self.language, self.pronouns)
        if self.language in SPACY_PIPELINES:  # terms need the target's nouns and lemmas
            owners = [n for n, document in enumerate(self.sources) for _ in document.segments]
            measures["inconsistent_terms"] = term_inconsistency(outputs, owners)
            measures["inconsistent_terms_in_reference"] = term_inconsistency(references, owners)
        return measures

    @cached_property
    def _linked_references(self) -> list[LinkedPair]:
        texts = [segment.text for document in self.sources for segment in document.segments]
        return link_translations(analyse(texts, "en"), list(chain(*self.references)), self.language)


def measure_linked(
    outputs: Sequence[LinkedPair],
    references: Sequence[LinkedPair],
    language: str,
    pronouns: Collection[str] = SOURCE_PRONOUNS,
) -> dict[str, Measure]:
    """The scores that need links but no tags."""
    output_texts = [pair.target.text for pair in outputs]
    reference_texts = [pair.target.text for pair in references]
    measures = {
        "bleu": bleu(output_texts, reference_texts),
        "chrf": chrf(output_texts, reference_texts),
        "apt": apt(outputs, references, APT_SETTINGS.get(language, AptSettings()), pronouns),
        "autoprf": autoprf(outputs, references, pronouns),
    }
    if set(pronouns) == set(SOURCE_PRONOUNS):
        measures |= {f"autoprf_{one}": autoprf(outputs, references, [one]) for one in pronouns}
    return measures
