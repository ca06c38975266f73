"""The edits that were made in a document, those only suggested, and other findings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from docdecoder.core.results import OPEN_GENDER, FindingResult
from docdecoder.features.glossary.feature import reason_for, unmet_groups
from docdecoder.features.open_genders import find_open_genders
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit, apply_edit
from docdecoder.pipeline.passage import Passage
from docdecoder.pipeline.propose.differences import changed_words
from docdecoder.pipeline.propose.edits import merge_edits
from docdecoder.pipeline.propose.pool import PoolTranslations
from docdecoder.pipeline.propose.proposals import Proposal
from docdecoder.pipeline.state import DocumentState

_Status = Literal["made", "suggested", "rejected"]


def list_findings(
    passage: Passage, made: Sequence[Proposal], unmade: Sequence[Proposal], floor: float
) -> Iterator[FindingResult]:
    """A word gets one suggestion at most, and none that is less likely than `floor`."""
    yield from (_finding(passage, proposal, "made") for proposal in made)
    settled = {(proposal.word, proposal.kind) for proposal in made}
    for proposal in sorted(unmade, key=lambda one: (one.accepted is None, -one.probability)):
        place = proposal.word, proposal.kind
        if place not in settled and (
            proposal.probability >= floor or proposal.accepted is not None
        ):
            settled.add(place)
            yield _finding(
                passage, proposal, "rejected" if proposal.accepted is False else "suggested"
            )


def _finding(passage: Passage, proposal: Proposal, status: _Status) -> FindingResult:
    unit = passage.units[proposal.word.sentence]
    if unit.draft:
        offset = unit.draft_offset + proposal.offset
    else:
        offset = unit.offset + unit.source.sentence.words[proposal.word.word].start
    words, new_words = changed_words(proposal.before, proposal.after)
    return FindingResult(
        id=proposal.id,
        feature=proposal.feature,
        status=status,
        probability=round(proposal.probability, 4),
        reason=proposal.reason,
        place=passage.document.segments[unit.segment].locate(offset),
        sentence=proposal.word.sentence + 1,
        segment=unit.segment + 1,
        source=unit.source.text,
        before=proposal.before,
        after=proposal.after,
        words=words,
        proposal=new_words,
        evidence=proposal.evidence.sentence + 1 if proposal.evidence else None,
    )


def open_gender_findings(document: DocumentState) -> Iterator[FindingResult]:
    for word, reason, repairs in find_open_genders(
        document.context, PoolTranslations(document.pools)
    ):
        pool = document.pools[word.sentence]
        edit = merge_edits(pool.edit_for(repair)[0] for repair in repairs)
        if edit and pool.allows(apply_edit(pool.current.text, edit)):
            yield _unweighed(document, OPEN_GENDER, replace(repairs[0], reason=reason), edit)


def missing_term_findings(
    document: DocumentState, others: Sequence[FindingResult]
) -> Iterator[FindingResult]:
    """For the glossary's terms that are unused, and that no suggestion puts in."""
    suggested = {(one.sentence, one.reason) for one in others if one.status != "made"}
    for (entry, head, _), *_ in unmet_groups(document.context, PoolTranslations(document.pools)):
        repair = Repair(head, kind="glossary", reason=reason_for(entry))
        if (head.sentence + 1, repair.reason) not in suggested:
            finding = _unweighed(document, "glossary", repair, ())
            yield replace(finding, words=entry.source, after=None, proposal=None)


def _unweighed(document: DocumentState, feature: str, repair: Repair, edit: Edit) -> FindingResult:
    proposal = document.gate.proposal(feature, repair, edit, 0.0)
    status: _Status = "rejected" if proposal.accepted is False else "suggested"
    return replace(_finding(document.passage, proposal, status), probability=None)
