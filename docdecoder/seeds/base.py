"""What a seeder is asked, and what every seeder offers."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from docdecoder.analysis.syntax import Word
from docdecoder.core.progress import Progress, Stopwatch
from docdecoder.formats.side.nbest import NbestEntry
from docdecoder.search.ngram.model import NgramModel
from docdecoder.search.problem import Problem, State
from docdecoder.seeds.rescoring import Rescorer
from docdecoder.seeds.units import Hypothesis, Unit

Improve = Callable[[threading.Event], State]  # the event stops it


class PhraseChoices(NamedTuple):
    """A document as a phrase table offers it."""

    problem: Problem
    seed: State
    given: Set[int]  # the sentences whose seeds came from the user
    # The options that cover a word of a sentence, each with the words that it links to that word.
    renderings: Callable[[int, Word], Iterator[tuple[int, list[str]]]]
    nbest: Callable[[int, int], list[list[int]]]  # so many translations of a sentence
    scores: Callable[[Sequence[Sequence[int]]], Sequence[float]]  # of such translations


class OptionSearch(Protocol):
    """The document search, lent to a seeder that has phrase options of its own."""

    def random_start(self, problem: Problem) -> State | None:
        """None unless the user asked for one."""

    def compile(self, phrases: PhraseChoices) -> Improve: ...


EVERYBODY = "everybody"


class Briefing(NamedTuple):
    """What is known of some sentences, beside their text."""

    speakers: Sequence[str | None]  # of each
    genders: Mapping[str, str]  # by name
    registers: Mapping[str, str]  # by pair, or for EVERYBODY
    glossary: Mapping[str, str]


class SeedTask(NamedTuple):
    units: Sequence[Unit]
    nbest: Sequence[Sequence[NbestEntry]] | None  # by segment
    search: OptionSearch
    brief: Callable[[Sequence[int]], Briefing]  # of the units with these indices


@dataclass(frozen=True, kw_only=True)
class SeedSettings:
    tokenized: bool
    threads: int
    beam: int
    lattice: Callable[[str], Sequence[str]] | None  # a word's other forms, for a second pass
    weights: Mapping[str, float]
    word_models: Mapping[str, NgramModel]
    segmentation: bool
    nbest_size: int


@dataclass(frozen=True)
class Seeds:
    """A document's. Everything but the hypotheses is optional."""

    hypotheses: Sequence[Sequence[Hypothesis]]  # by unit, the seed first
    improved: Mapping[int, Hypothesis] = field(default_factory=dict)  # by the option search
    features: Mapping[str, float] = field(default_factory=dict)  # those within the scores
    marked: Sequence[str] = ()  # by unit, with Moses's |i-j| after each phrase
    nbest: Sequence[Sequence[str]] = ()


class SeederChoice(NamedTuple):
    """All that decides which models a seeder loads."""

    kind: str
    name: str | None  # of a model or a system
    language: str | None
    device: str
    threads: int
    url: str | None = None  # of a remote engine
    concurrency: int | None = None  # the most requests that it is sent at once
    timeout: float | None = None  # seconds for one of its replies


class Seeder(Protocol):
    """Gives scored hypotheses for sentences. Threads may share it."""

    languages: tuple[str, str]  # source and target
    weights: Mapping[str, float] = {}  # of its own features
    unused_features: tuple[str, ...] = ("context",)  # it cannot give them, or has its own
    takes_tokens: bool = True  # or else --tokenized is undone before it and redone after
    has_phrases: bool = False  # it offers them to the search, and its seeds need no parse
    writes_drafts: bool = False  # it errs as seldom as one, so its edits need as much confidence
    works_in_background: bool = False  # it releases the GIL, so other work can go on meanwhile

    def seed(
        self,
        tasks: Sequence[SeedTask],
        settings: SeedSettings,
        progress: Progress,
        stopwatch: Stopwatch,
        /,
    ) -> list[Seeds]:
        """`progress` hears of each share of the work that is done."""

    def load(self) -> str | None:
        """Gives the name of its model. One that is missing is reported before any work is done."""
        return None

    @property
    def rescorer(self) -> Rescorer | None:
        return None

    def nat(self, weights: Mapping[str, float]) -> float:
        """What a nat is worth in its scores, if it was tuned to these weights."""
        return 1.0

    def spell(self, text: str) -> str:
        """Tokenised output as its own tools would write it."""
        return text
