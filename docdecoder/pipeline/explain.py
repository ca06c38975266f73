"""A searched document's result: its text, and what was changed and why."""

from collections.abc import Sequence
from dataclasses import replace

from docdecoder.analysis.english.entities import Person
from docdecoder.core.document import TranslatedSegment
from docdecoder.core.results import DocumentResult, PersonResult, SentenceResult
from docdecoder.features.context import FeatureContext
from docdecoder.features.term_list import term_uses
from docdecoder.pipeline.anneal.scoring import acceptance_bonus
from docdecoder.pipeline.faults import fault_findings, untranslated_warnings
from docdecoder.pipeline.findings import (
    list_findings,
    missing_term_findings,
    open_gender_findings,
)
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.propose.differences import changed_words
from docdecoder.pipeline.propose.pool import PoolTranslations
from docdecoder.pipeline.settings import matched_settings
from docdecoder.pipeline.state import DocumentState


def explain(document: DocumentState) -> DocumentResult:
    setup, pools, scorer, passage = (
        document.setup,
        document.pools,
        document.scorer,
        document.passage,
    )
    chosen: Sequence[Candidate] = [pool.current for pool in pools]
    seed_values, values = scorer.values(scorer.seeds), scorer.values(chosen)
    gain = scorer.total(values) - scorer.total(seed_values) + sum(map(acceptance_bonus, chosen))
    if gain < 0:  # possible after a random start
        chosen, values = scorer.seeds, seed_values
        for pool in pools:
            pool.current = pool.seed
    sentences = tuple(_sentence_result(document, chosen, index) for index in range(len(chosen)))
    made = [proposal for candidate in chosen for proposal in candidate.proposals]
    findings = [
        *list_findings(passage, made, document.gate.unmade, setup.calibration.floor),
        *fault_findings(document, sentences),
        *(open_gender_findings(document) if setup.options.open_genders else ()),
    ]
    if "glossary" in setup.weights:
        findings += missing_term_findings(document, findings)
    translations = PoolTranslations(pools)
    return DocumentResult(
        id=document.task.document.id,
        segments=tuple(passage.join(_texts(document, chosen, sentences), setup.language)),
        seed_score=scorer.total(seed_values),
        score=scorer.total(values),
        features={**values, **document.seeds.features},
        sentences=sentences,
        findings=tuple(sorted(findings, key=lambda finding: finding.sentence)),
        people=tuple(
            _person_result(document.context, one) for one in document.context.people_found
        ),
        search=document.annealer.log,
        nbest=document.seeds.nbest,
        warnings=(
            *untranslated_warnings(document),
            *(
                one
                for own in setup.features
                for one in own.warnings(document.context, translations)
            ),
        ),
        settings=matched_settings(document.task, document.context),
        terms=tuple(term_uses(document.context, translations) if setup.options.lists_terms else ()),
    )


def _texts(
    document: DocumentState, chosen: Sequence[Candidate], sentences: Sequence[SentenceResult]
) -> list[TranslatedSegment]:
    if document.seeds.marked:
        return list(map(TranslatedSegment, document.seeds.marked))
    if needs_links := document.task.aligned:
        document.setup.target.analyse(chosen)
    return [
        TranslatedSegment(one.text, one.character_links() if needs_links else (), _notes(sentence))
        for one, sentence in zip(chosen, sentences, strict=True)
    ]


def _sentence_result(
    document: DocumentState, chosen: Sequence[Candidate], index: int
) -> SentenceResult:
    unit, scorer = document.passage.units[index], document.scorer
    seed, text = scorer.seeds[index].text, chosen[index].text
    result = SentenceResult(index + 1, unit.segment + 1, unit.source.text, seed, text)
    if text == seed:
        return result
    return replace(
        result, reasons=(*scorer.reasons(chosen, index),), features=scorer.gains(chosen, index)
    )


def _person_result(context: FeatureContext, person: Person) -> PersonResult:
    evidence = person.evidence
    return PersonResult(
        person.name,
        person.gender,
        evidence=person.label or (context.word(evidence).form if evidence else None),
        evidence_sentence=evidence.sentence + 1 if evidence else None,
        sentences=tuple(sorted({mention.word.sentence + 1 for mention in person.mentions})),
    )


def _notes(sentence: SentenceResult) -> tuple[str, ...]:
    if sentence.result == sentence.seed:
        return ()
    old, new = changed_words(sentence.seed, sentence.result)
    return (f"{old} → {new}: {'; '.join(reason.text for reason in sentence.reasons)}",)
