"""What decoding a document yields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from docdecoder.document import PersonGender, TranslatedSegment


@dataclass(frozen=True)
class Reason:
    """One thing that a change gains."""

    feature: str
    text: str
    gain: float  # weighted
    evidence: int | None = None  # the sentence, counted from 1, that holds the evidence


@dataclass(frozen=True)
class SentenceResult:
    sentence: int  # counted from 1 within the document
    segment: int  # likewise
    source: str
    seed: str
    result: str
    reasons: tuple[Reason, ...] = ()
    features: Mapping[str, float] = field(default_factory=dict)  # weighted gains over the seed


@dataclass(frozen=True)
class PersonResult:
    name: str
    gender: PersonGender | None
    evidence: str | None  # the word that shows the gender; None if the user gave it or none does
    evidence_sentence: int | None
    sentences: tuple[int, ...]  # where the person is mentioned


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
    error: str | None = None  # why the document was left as it came

    @property
    def changes(self) -> list[SentenceResult]:
        return [sentence for sentence in self.sentences if sentence.result != sentence.seed]
