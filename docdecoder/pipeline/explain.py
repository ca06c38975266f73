"""A searched document's result: its text, and what was changed and why."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from docdecoder.analysis.english.entities import Person
from docdecoder.core.document import TranslatedSegment
from docdecoder.core.results import (
    DocumentResult,
    FindingResult,
    PersonResult,
    Reason,
    SentenceResult,
)
from docdecoder.features.context import FeatureContext
from docdecoder.features.term_list import term_uses
from docdecoder.pipeline.faults import fault_findings, untranslated_warnings
from docdecoder.pipeline.findings import (
    list_findings,
    missing_term_findings,
    open_gender_findings,
    reason_of,
)
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.propose.pool import PoolTranslations
from docdecoder.pipeline.propose.proposals import Proposal
from docdecoder.pipeline.propose.spans import edit_words
from docdecoder.pipeline.settings import matched_settings
from docdecoder.pipeline.state import DocumentState

_Result = TypeVar("_Result", SentenceResult, FindingResult)

_TYPED = Reason("typed", "You have typed this.", 0.0)


def explain(document: DocumentState) -> DocumentResult:
    setup, pools, scorer = document.setup, document.pools, document.scorer
    wordings: Sequence[Candidate] = [pool.wording for pool in pools]
    seed_values = document.once("seed values", lambda: scorer.values(scorer.seeds))
    values = dict(seed_values)
    if wordings != scorer.seeds:
        values = dict(document.once("values", lambda: scorer.values(wordings)))
    made = defaultdict(list)
    for proposal in document.made:
        made[proposal.word.sentence].append(proposal)
        for name, gain in proposal.gains.items():
            if setup.weights.get(name):
                values[name] = values.get(name, 0.0) + gain * setup.nat / setup.weights[name]
    sentences = tuple(
        _sentence_result(document, wordings, at, made.get(at, ())) for at in range(len(pools))
    )
    findings = [
        *list_findings(document),
        *fault_findings(document, sentences),
        *(open_gender_findings(document) if setup.options.open_genders else ()),
    ]
    if "glossary" in setup.weights:
        findings += missing_term_findings(document)
    translations = PoolTranslations(pools)
    context, typed = document.context, document.typed
    texts = _texts(document, sentences, made)
    return DocumentResult(
        id=document.task.document.id,
        segments=tuple(document.passage.join(texts, setup.language, typed.written)),
        seed_score=scorer.total(seed_values),
        score=scorer.total(values),
        features={**values, **document.seeds.features},
        sentences=tuple(_shown(document, one) for one in sentences),
        findings=tuple(
            _as_written(document, one, "before", "after")
            for one in sorted(findings, key=lambda finding: finding.sentence)
        ),
        people=tuple(_person_result(context, one) for one in context.people_found),
        search=document.annealer.log,
        nbest=document.seeds.nbest,
        warnings=(
            *untranslated_warnings(document),
            *(
                f"sentence {index + 1}: what you typed is not used, as {refusal}"
                for index, refusal in typed.refusals.items()
            ),
            *(one for own in setup.features for one in own.warnings(context, translations)),
        ),
        settings=document.once("settings", lambda: matched_settings(document.task, context)),
        # They stay as they first were, since finding them takes a reading of every sentence.
        terms=document.once("terms", lambda: tuple(term_uses(context, translations)))
        if setup.options.lists_terms
        else (),
    )


def _shown(document: DocumentState, sentence: SentenceResult) -> SentenceResult:
    index, typed = sentence.sentence - 1, document.typed
    if index in typed.written:
        return replace(_as_written(document, sentence, "seed"), result=typed.written[index])
    if sentence is _unchanged(document, index):
        return document.once(
            ("shown", index), lambda: _as_written(document, sentence, "seed", "result")
        )
    return _as_written(document, sentence, "seed", "result")


def _as_written(document: DocumentState, result: _Result, *translations: str) -> _Result:
    """With the English, and the fields that hold translations, in the user's own spelling."""
    passage, index = document.passage, result.sentence - 1
    written: dict[str, Any] = {
        name: document.once(("written", index, text), partial(passage.as_written, index, text))
        for name in translations
        if (text := getattr(result, name))
    }
    return replace(result, source=passage.source_as_written(index), **written)


def _texts(
    document: DocumentState,
    sentences: Sequence[SentenceResult],
    made: Mapping[int, Sequence[Proposal]],
) -> list[TranslatedSegment]:
    if document.seeds.marked:
        return list(map(TranslatedSegment, document.seeds.marked))
    if needs_links := document.task.aligned:
        document.setup.target.analyse(pool.current for pool in document.pools)
    texts = []
    for index, (pool, sentence) in enumerate(zip(document.pools, sentences, strict=True)):
        one, typed = pool.current, document.typed.written.get(index)
        links = document.once(("links", one), one.character_links) if needs_links else ()
        if typed is not None:
            texts.append(TranslatedSegment(typed, links, is_reviewed=True))
            continue
        own = made.get(index, ())
        is_accepted = bool(own) and pool.wording is pool.seed and all(p.accepted for p in own)
        notes = _notes(sentence, one)
        texts.append(TranslatedSegment(one.text, links, notes, one.replacements, is_accepted))
    return texts


def _unchanged(document: DocumentState, index: int) -> SentenceResult:
    def describe() -> SentenceResult:
        pool, unit = document.pools[index], document.pools[index].unit
        segment = document.passage.document.segments[unit.segment]
        location = segment.location(unit.place_offset)
        return SentenceResult(
            index + 1,
            unit.segment + 1,
            unit.source.text,
            pool.seed.text,
            pool.seed.text,
            id=document.verdicts.sentence_ids[index],
            place=location.label,
            context=location.context,
            speaker=segment.speaker or "",
            locked=unit.locked,
        )

    return document.once(("sentence", index), describe)


def _sentence_result(
    document: DocumentState, wordings: Sequence[Candidate], index: int, made: Sequence[Proposal]
) -> SentenceResult:
    pool, scorer, nat = document.pools[index], document.scorer, document.setup.nat
    result = _unchanged(document, index)
    if id := document.typed.ids.get(index):
        result = replace(result, id=id, refusal=document.typed.refusals.get(index, ""))
    if pool.is_typed:
        return replace(result, result=pool.current.text, reasons=(_TYPED,), typed=True)
    if pool.current.text == result.seed:
        return result
    is_reworded = pool.wording is not pool.seed
    reasons = scorer.reasons(wordings, index) if is_reworded else []
    gains = scorer.gains(wordings, index, pool.seed) if is_reworded else {}
    for one in made:
        evidence = one.repair.evidence.sentence + 1 if one.repair.evidence else None
        gain = nat * one.gains.get(one.feature, 0.0)
        reasons.append(Reason(one.feature, reason_of(document, one), gain, evidence))
        gains |= {name: gains.get(name, 0.0) + nat * own for name, own in one.gains.items()}
    return replace(result, result=pool.current.text, reasons=tuple(reasons), features=gains)


def _person_result(context: FeatureContext, person: Person) -> PersonResult:
    evidence = person.evidence
    return PersonResult(
        person.name,
        person.gender,
        evidence=person.label or (context.word(evidence).form if evidence else None),
        evidence_sentence=evidence.sentence + 1 if evidence else None,
        sentences=tuple(sorted({mention.word.sentence + 1 for mention in person.mentions})),
    )


def _notes(sentence: SentenceResult, chosen: Candidate) -> tuple[str, ...]:
    if sentence.result == sentence.seed:
        return ()
    edit = chosen.replacements
    old, new = edit_words(sentence.seed, edit) if edit else (sentence.seed, sentence.result)
    return (f"{old} → {new}: {' '.join(reason.text for reason in sentence.reasons)}",)
