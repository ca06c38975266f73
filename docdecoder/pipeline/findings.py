"""The edits that were made in a document, those only suggested, and other findings."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Literal

from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Location, Span, apply_replacements
from docdecoder.core.results import OPEN_GENDER, FindingResult
from docdecoder.features.glossary.feature import reason_for, unmet_groups
from docdecoder.features.open_genders import find_open_genders
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit
from docdecoder.pipeline.propose.edits import merge_edits
from docdecoder.pipeline.propose.pool import PoolTranslations
from docdecoder.pipeline.propose.proposals import Proposal
from docdecoder.pipeline.propose.spans import edit_words
from docdecoder.pipeline.state import DocumentState

_Status = Literal["made", "suggested", "rejected"]


def list_findings(document: DocumentState) -> list[FindingResult]:
    """A word gets one finding of each kind at most. Those of one variable share a group."""
    listed = {(one.word, one.kind): one for one in document.made}
    for one in sorted(document.unmade, key=lambda one: (one.accepted is None, -one.probability)):
        # Of an edit that cannot be made, the user hears only if it would have been.
        if one.is_reported and not (one.obstacle and one.probability < document.setup.confidence):
            listed.setdefault((one.word, one.kind), one)
    made, groups = set(document.made), dict[Hashable, str]()
    return [
        replace(
            _finding(document, one, is_made=one in made),
            group=groups.setdefault(one.variable, one.id),
        )
        for one in sorted(listed.values(), key=lambda one: one.word)
    ]


def reason_of(document: DocumentState, proposal: Proposal) -> str:
    repair, reason = proposal.repair, proposal.repair.reason
    if "{word}" in reason:
        offset = proposal.base.offset(proposal.word.word)
        own = [one for one in proposal.edit if one.start <= offset < one.end] or proposal.edit
        reason = reason.replace("{word}", (own and own[0].text.strip(" -")) or "the wording")
    if repair.other:
        other = document.pools[repair.other.sentence].current.reading(repair.other.word)
        reason = reason.replace("{other}", other.form if other else "the wording")
    if repair.evidence:
        reason += f", {place_of(document, repair.evidence)}"
    if proposal.obstacle:
        return f"{reason}. {proposal.obstacle}."
    is_sentence = repair.reason[:1].isupper() or repair.reason.startswith('"')
    return reason + "." * (is_sentence and not reason.endswith("."))


def place_of(document: DocumentState, word: WordRef) -> str:
    """Where a person finds an English word, or its translation in a draft."""
    return _locate(document, word, ()).label or f"sentence {word.sentence + 1}"


def _locate(document: DocumentState, word: WordRef, edit: Edit) -> Location:
    pool = document.pools[word.sentence]
    unit, words = pool.unit, pool.unit.source.sentence.words
    if unit.draft:
        offset = unit.draft_offset + (edit[0].start if edit else pool.seed.offset(word.word))
    else:
        offset = unit.offset + (words[word.word].start if words else 0)
    return document.passage.document.segments[unit.segment].location(offset)


def _finding(document: DocumentState, proposal: Proposal, *, is_made: bool) -> FindingResult:
    unit, evidence = document.pools[proposal.word.sentence].unit, proposal.repair.evidence
    replacements = proposal.replacements if unit.draft else ()
    key = "restored", proposal.word.sentence, replacements
    written = replacements and document.once(
        key, lambda: tuple(document.passage.restored(unit, replacements))
    )
    spans = tuple(Span(start, end) for start, end, _ in written)
    words, new_words = edit_words(proposal.before, proposal.edit or proposal.suspect)
    has_edit, location = proposal.is_shown, _locate(document, proposal.word, proposal.replacements)
    unmade: _Status = "rejected" if proposal.accepted is False else "suggested"
    return FindingResult(
        id=proposal.id,
        feature=proposal.feature,
        status="made" if is_made else unmade,
        probability=round(proposal.probability, 4) if has_edit else None,
        reason=reason_of(document, proposal),
        place=location.label,
        sentence=proposal.word.sentence + 1,
        segment=unit.segment + 1,
        source=unit.source.text,
        before=proposal.before,
        after=proposal.after if has_edit else None,
        words=proposal.blamed or words,
        proposal=new_words if has_edit else None,
        evidence=evidence.sentence + 1 if evidence else None,
        group=proposal.id,
        spans=spans,
        advisory=proposal.repair.advisory,
        evidence_span=evidence and _span_of(document, evidence),
        line=location.line,
    )


def _span_of(document: DocumentState, place: WordRef) -> Span | None:
    """Of an English word in its sentence, as that is written."""
    unit = document.passage.units[place.sentence]
    source = document.passage.spellings[unit.segment].source
    for word in unit.source.sentence.words[place.word : place.word + 1]:
        first, _ = source.written_span(Span(unit.offset, unit.offset))
        start, end = source.written_span(Span(unit.offset + word.start, unit.offset + word.end))
        return Span(start - first, end - first)
    return None


def open_gender_findings(document: DocumentState) -> Iterator[FindingResult]:
    translations = PoolTranslations(document.pools)
    for word, reason, repairs in find_open_genders(document.context, translations):
        pool = document.pools[word.sentence]
        edit = merge_edits(pool.edit_for(repair)[0] for repair in repairs)
        if edit and not pool.is_typed and pool.allows(apply_replacements(pool.current.text, edit)):
            repair = replace(repairs[0], kind=OPEN_GENDER, reason=reason)
            yield _unweighed(document, OPEN_GENDER, repair, edit)


def missing_term_findings(document: DocumentState) -> Iterator[FindingResult]:
    """For the glossary's terms that are unused, and that no suggestion puts in."""
    offered = (one for one in document.unmade if one.is_reported and one.is_shown)
    suggested = {(one.word.sentence, one.repair.reason) for one in offered}
    for (entry, head, _), *_ in unmet_groups(document.context, PoolTranslations(document.pools)):
        repair = Repair(head, kind="missing term", reason=reason_for(entry))
        if (head.sentence, repair.reason) not in suggested:
            yield replace(_unweighed(document, "glossary", repair, ()), words=entry.source)


def _unweighed(document: DocumentState, feature: str, repair: Repair, edit: Edit) -> FindingResult:
    base = document.pools[repair.word.sentence].current
    proposal = Proposal(feature, repair, base, edit, [repair.word.word])
    document.verdicts.attach(proposal)
    return replace(_finding(document, proposal, is_made=False), probability=None)
