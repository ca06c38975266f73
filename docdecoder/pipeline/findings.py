"""The edits that were made in a document, and those that are only suggested."""

from collections.abc import Iterator, Sequence
from typing import Literal

from docdecoder.core.results import Finding
from docdecoder.pipeline.passage import Passage
from docdecoder.pipeline.propose.differences import changed_words
from docdecoder.pipeline.propose.proposals import Proposal


def list_findings(
    passage: Passage, made: Sequence[Proposal], unmade: Sequence[Proposal], floor: float
) -> Iterator[Finding]:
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


def _finding(
    passage: Passage, proposal: Proposal, status: Literal["made", "suggested", "rejected"]
) -> Finding:
    unit = passage.units[proposal.word.sentence]
    if unit.draft:
        offset = unit.draft_offset + proposal.offset
    else:
        offset = unit.offset + unit.source.sentence.words[proposal.word.word].start
    words, new_words = changed_words(proposal.before, proposal.after)
    return Finding(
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
