"""The strings of a catalogue, read as one document by the features that keep it consistent.

Each string is a document of its own, so that no pronoun finds its antecedent in another string.
But names, terms and quotation marks are one decision for the whole catalogue.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Span
from docdecoder.core.results import DocumentResult
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish
from docdecoder.features.registry import CONSISTENCY_FEATURES
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit, Replacement
from docdecoder.pipeline.findings import place_of
from docdecoder.pipeline.passage import Passage, are_strings
from docdecoder.pipeline.propose.pool import PoolTranslations
from docdecoder.pipeline.propose.spans import are_apart
from docdecoder.pipeline.state import DocumentState


class StringCatalogue:
    """It compares the seeds once, and hands each document the repairs that fall in it.

    Documents that are no strings of a catalogue are left as they are.
    """

    def __init__(self, documents: Sequence[DocumentState]) -> None:
        self._documents = documents
        self._repairs: dict[tuple[int, str], list[Repair]] = defaultdict(list)  # of the seeds
        if not are_strings([one.passage.document for one in documents]):
            return
        first, passage = documents[0], Passage.joined([one.passage for one in documents])
        whole = DocumentState(first.setup, replace(first.task, document=passage.document), passage)
        translations = PoolTranslations([pool for one in documents for pool in one.pools])
        # For each sentence of the whole: its document, and its index there.
        self._homes = [(n, at) for n, one in enumerate(documents) for at in range(len(one.pools))]
        for feature in (one for one in first.features if one.name in CONSISTENCY_FEATURES):
            for repair in feature.wishes(whole.context, translations):
                assert isinstance(repair, Repair)
                self._hand_out(feature.name, repair)
        for number, document in enumerate(documents):
            document.features = [
                replace(one, wishes=partial(self._wishes, number, one))
                if one.name in CONSISTENCY_FEATURES
                else one
                for one in document.features
            ]

    def grouped(self, results: Sequence[DocumentResult]) -> list[DocumentResult]:
        """The places of one decision share a group, whichever strings they are in."""
        if not self._repairs:
            return list(results)
        groups: dict[Hashable, str] = {}
        regrouped = []
        for document, result in zip(self._documents, results, strict=True):
            variables = {
                one.id: one.variable
                for one in (*document.made, *document.unmade)
                if one.feature in CONSISTENCY_FEATURES and one.repair.decision is not None
            }
            findings = (
                replace(one, group=groups.setdefault(variables[one.id], one.id))
                if one.id in variables
                else one
                for one in result.findings
            )
            regrouped.append(replace(result, findings=tuple(findings)))
        return regrouped

    def _hand_out(self, feature: str, repair: Repair) -> None:
        number, word = self._at_home(repair.word)
        repair = replace(repair, word=word)
        if repair.evidence:
            other, evidence = self._at_home(repair.evidence)
            if other == number:
                repair = replace(repair, evidence=evidence)
            else:
                place = place_of(self._documents[other], evidence)
                repair = replace(repair, evidence=None, reason=f"{repair.reason}, {place}")
        self._repairs[number, feature].append(repair)

    def _at_home(self, word: WordRef) -> tuple[int, WordRef]:
        number, sentence = self._homes[word.sentence]
        return number, WordRef(sentence, word.word)

    def _wishes(
        self, number: int, feature: Feature, context: FeatureContext, translations: Translations
    ) -> Iterator[Wish]:
        edits = [pool.current.replacements for pool in self._documents[number].pools]
        if None in edits:  # a sentence is reworded, so its seed's repairs have no place in it
            yield from feature.wishes(context, translations)
            return
        for repair in self._repairs.get((number, feature.name), ()):
            if later := _after(repair, edits[repair.word.sentence] or ()):
                yield later


def _after(repair: Repair, made: Edit) -> Repair | None:
    """A seed's repair, for the text that some edits have left. None if they touch its words."""

    def moved(start: int, end: int) -> Span:
        growth = sum(len(one.text) - (one.end - one.start) for one in made if one.start < start)
        return Span(start + growth, end + growth)

    parts = [one for edit in repair.ready for one in edit]
    if not are_apart(parts or [Replacement(*span, "") for span in repair.suspect], made):
        return None
    ready = [tuple(Replacement(*moved(a, b), text) for a, b, text in one) for one in repair.ready]
    return replace(repair, ready=ready, suspect=tuple(moved(*span) for span in repair.suspect))
