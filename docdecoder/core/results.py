"""What decoding a document yields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from docdecoder.core.document import PersonGender, Span, TranslatedSegment

OPEN_GENDER = "open-gender"  # a finding's feature, where either form would be right


@dataclass(frozen=True)
class Reason:
    """One thing that a change gains."""

    feature: str
    text: str
    gain: float  # weighted
    evidence: int | None = None  # the sentence, counted from 1, that holds the evidence


@dataclass(frozen=True)
class FindingResult:
    """Something that looks wrong in a sentence, and the edit that would mend it, if any."""

    id: str  # the same in every run, whatever else in the document changes
    feature: str  # the one that found it
    status: Literal["made", "suggested", "rejected"]  # only the user rejects
    probability: float | None  # that the edit is an improvement; None if there is no edit
    reason: str
    place: str  # such as "line 12", "cue 7" or "unit intro"
    sentence: int  # counted from 1 within the document
    segment: int  # likewise
    source: str  # the English sentence
    before: str  # its translation without this edit
    after: str | None  # and with it
    words: str  # those that are wrong or missing; "…" parts words that are not neighbours
    proposal: str | None  # those to put in their place
    evidence: int | None = None  # the sentence, counted from 1, that holds the evidence
    group: str = ""  # shared by the findings that follow from one variable
    spans: tuple[Span, ...] = ()  # of the segment's draft
    advisory: bool = False  # a matter of taste, which does not count for the exit status
    evidence_span: Span | None = None  # the word itself, in the English of that sentence
    line: int | None = None  # of its place in the file, if that is text


@dataclass(frozen=True)
class SentenceResult:
    sentence: int  # counted from 1 within the document
    segment: int  # likewise
    source: str
    seed: str
    result: str
    reasons: tuple[Reason, ...] = ()
    features: Mapping[str, float] = field(default_factory=dict)  # weighted gains over the seed
    id: str = ""  # under which a decisions file keeps the user's own translation
    place: str = ""  # as a finding's
    context: str = ""  # what else the file says of that place: a cue's time, a string's context
    speaker: str = ""  # by the file's label
    locked: bool = False
    typed: bool = False  # the result is the user's own
    refusal: str = ""  # why what the user typed is not used


@dataclass(frozen=True)
class PersonResult:
    name: str
    gender: PersonGender | None
    evidence: str | None  # the word that shows the gender; None if the user gave it or none does
    evidence_sentence: int | None
    sentences: tuple[int, ...]  # where the person is mentioned


class TermUse(NamedTuple):
    source: str
    target: str  # empty if it could not be told


@dataclass
class SearchLog:
    """The annealer's work on a document, over all its rounds."""

    steps: int = 0
    curve: list[tuple[int, float]] = field(default_factory=list)  # (step, best gain over the seed)
    attempted: dict[str, int] = field(default_factory=dict)  # by operation
    accepted: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class DocumentResult:
    id: str
    segments: tuple[TranslatedSegment, ...]
    seed_score: float
    score: float
    features: Mapping[str, float]  # the result's values, unweighted
    sentences: tuple[SentenceResult, ...]
    people: tuple[PersonResult, ...]
    search: SearchLog
    nbest: Sequence[Sequence[str]] = ()  # a system's lines for each segment, less their numbers
    warnings: tuple[str, ...] = ()
    findings: tuple[FindingResult, ...] = ()  # in the document's order
    error: str | None = None  # why the document was left as it came
    settings: Mapping[str, bool] = field(default_factory=dict)  # whether each of the user's matches
    terms: tuple[TermUse, ...] = ()  # only if they are asked for
    revision: Any = None  # likewise: the pipeline's `Revision`, which takes other decisions

    @property
    def changes(self) -> list[SentenceResult]:
        return [sentence for sentence in self.sentences if sentence.result != sentence.seed]
