"""Edits with their signals, labelled by what they do to translations whose reference is known."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import partial
from itertools import cycle
from typing import Literal, NamedTuple

from docdecoder.core.document import Document, Segment, glossary_entries
from docdecoder.core.formality import Formality
from docdecoder.evaluation.mending.direction import Reference
from docdecoder.evaluation.mending.planting import PlantedDocument, plant_errors
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.propose.calibration import Signals
from docdecoder.pipeline.propose.proposals import Proposal
from docdecoder.pipeline.service import Service
from docdecoder.pipeline.state import DocumentState
from docdecoder.pipeline.tasks import make_tasks

# The share of a draft's pronouns and people that are taken to have the wrong gender: where that is
# the one that systems fall back on, the masculine or German "es", and where it is another.
ERROR_RATES = {"pronoun": (0.3, 0.05), "gender": (0.5, 0.02), "clash": (0.05, 0.05)}
_UNSEEN_ANTECEDENT = 0.5  # the first rate, for a pronoun whose noun a system cannot see
# Of the sentences with a place for an error. A system often gets all of a person's places wrong.
_PLANTED_SHARES = (0.5, 0.9)
_CONTRASTIVE = 0.5  # wrong items for each right one; their errors are real, unlike some planted
_DRAFTED = 0.3  # a strong system's pronoun is often as right as the reference's other one
_LEAST_TRUST = 0.3  # in a word that was found by its place in the parse alone
_PARAPHRASED = 0.15  # places where a term has no word of its own, for each that has another
_STEADY = 0.75  # the share of a noun's occurrences that a glossary's translation has
_UNFITTED = ("quotes", "names", "variants", "repeats")  # they bring their own probabilities

Origin = Literal["right", "planted", "system"]
Label = tuple[bool, float]  # whether an edit is an improvement, and its weight as an example
_UNKNOWN: Label = False, 0.0


class LabelledPlace(NamedTuple):
    signals: Signals
    improves: bool
    weight: float  # 0 if it only adds its evidence to the other places'


@dataclass(frozen=True, eq=False)
class LabelledVariable:
    kind: str
    stated: bool
    signals: Signals
    places: Sequence[LabelledPlace]
    slips: int = 0


class LabelledDocument(NamedTuple):
    origin: Origin
    right_words: int
    variables: Sequence[LabelledVariable]


@dataclass
class LabelledEdits:
    """It makes no edit, so each is seen with the translation as it was given."""

    options: DecoderOptions
    found: list[LabelledDocument] = field(default_factory=list)

    def __post_init__(self) -> None:
        weights = {**dict.fromkeys(_UNFITTED, 0.0), **self.options.weights}
        self.options = replace(
            self.options, all_signals=True, formality=Formality("keep"), weights=weights
        )
        self._service = Service()

    def add_planted(self, references: Sequence[Document]) -> None:
        """Every edit of a reference does harm; those that undo a planted error do good."""
        planted = []
        for job, share in zip(self._inspect(references), cycle(_PLANTED_SHARES)):
            self._add(job, "right", lambda _: (False, 1.0))
            planted.append((plant_errors(job, share, hinted=True), share))
        jobs = self._inspect([one.document for one, _ in planted])
        for (own, share), job in zip(planted, jobs, strict=True):
            self._add(job, "planted", partial(_planted_label, job, own, share))

    def add_contrastive(self, pairs: Sequence[tuple[Document, Document]]) -> None:
        """Each pair is right and wrong in its last segment."""
        for job in self._inspect([right for right, _ in pairs]):
            self._add(job, "right", lambda _: (False, 1.0))
        for (right, _), job in zip(pairs, self._inspect([one for _, one in pairs]), strict=True):
            self._add(job, "planted", partial(_contrastive_label, job, right))

    def add_drafts(self, references: Sequence[Document], drafts: Sequence[Document]) -> None:
        self._add_compared(list(self._inspect(references)), self._inspect(drafts), _DRAFTED)

    def add_translated(self, references: Sequence[Document]) -> list[DocumentState]:
        """From the model's own translation. Returns the references as they were read."""
        jobs = list(self._inspect(references))
        self._add_compared(jobs, self._translate(references, self.options))
        return jobs

    def add_generated(self, references: Sequence[Document]) -> None:
        """Likewise, and then under a glossary."""
        jobs = self.add_translated(references)
        terms = _steady_terms(jobs)
        alone = dict.fromkeys(("gender", "agreement", "pronoun", "terms", *_UNFITTED), 0.0)
        options = replace(self.options, glossary=glossary_entries(terms), weights=alone)
        known = len(self.found)
        self._add_compared(jobs, self._translate(references, options))
        variables = (variable for one in self.found[known:] for variable in one.variables)
        others = sum(place.weight for variable in variables for place in variable.places)
        self._add_untranslated(options, jobs, list(terms), others)

    def _add_untranslated(
        self,
        options: DecoderOptions,
        references: Sequence[DocumentState],
        nouns: list[str],
        others: float,
    ) -> None:
        """A term that a translation paraphrases is linked to a word that stands for something else.

        Such places are made by putting another noun into the English of a reference.
        """
        chance, documents, places = random.Random(0), [], []
        for pool in (pool for job in references for pool in job.pools):
            text, words = pool.unit.source.text, pool.seed.source.words
            if own := [word for word in words if word.upos == "NOUN" and word.form in nouns]:
                word = chance.choice(own)
                text = text[: word.start] + chance.choice(nouns) + text[word.end :]
                documents.append(Document("", (Segment(text, draft=pool.seed.text),)))
                places.append(word.start)
        jobs = list(self._inspect(documents, options))
        found = {
            proposal
            for start, job in zip(places, jobs, strict=True)
            for proposal in job.unmade
            if (proposal.word.sentence, job.context.word(proposal.word).start) == (0, start)
        }
        weight = _PARAPHRASED * others / max(len(found), 1)
        for job in jobs:
            self._add(job, "planted", lambda proposal: (False, weight * (proposal in found)))

    def _inspect(
        self, documents: Sequence[Document], options: DecoderOptions | None = None
    ) -> Iterator[DocumentState]:
        for_drafts = replace(options or self.options, model=None, has_hypotheses=True)
        return self._service.inspect(for_drafts, make_tasks(documents))

    def _translate(
        self, references: Sequence[Document], options: DecoderOptions
    ) -> Iterator[DocumentState]:
        sources = [
            replace(
                one, segments=tuple(s if s.locked else replace(s, draft=None) for s in one.segments)
            )
            for one in references
        ]
        return self._service.inspect(options, make_tasks(sources))

    def _add_compared(
        self,
        references: Sequence[DocumentState],
        systems: Iterator[DocumentState],
        weight: float = 1.0,
    ) -> None:
        accepted = _noun_translations(references)
        for own, job in zip(references, systems, strict=True):
            label = partial(_compared_label, job, Reference(own, job), accepted, weight)
            self._add(job, "system", label)

    def _add(self, job: DocumentState, origin: Origin, label: Callable[[Proposal], Label]) -> None:
        places: dict[Hashable, list[Proposal]] = defaultdict(list)
        for proposal in job.unmade:
            if proposal.is_shown and proposal.repair.probability is None:
                places[proposal.variable].append(proposal)
        variables = [
            LabelledVariable(
                own[0].kind,
                own[0].repair.stated,
                own[0].shared_signals,
                [LabelledPlace(one.signals, *label(one)) for one in own],
                sum(one.repair.is_slip for one in own),
            )
            for own in places.values()
        ]
        self.found.append(LabelledDocument(origin, job.right_words, variables))


def _planted_label(
    job: DocumentState, planted: PlantedDocument, share: float, proposal: Proposal
) -> Label:
    error = planted.errors.get(proposal.word.sentence)
    if error is None or error.wrong != proposal.before or proposal.kind == "term":
        return _UNKNOWN
    to_default, to_other = ERROR_RATES[error.kind]
    if proposal.signals.get("earlier sentence"):
        to_default = _UNSEEN_ANTECEDENT
    weight = (to_default if error.to_default else to_other) * error.places / share
    if error.kind == "pronoun":
        # The wrong gender was drawn from all the others, and the default is only one of them.
        weight *= len(job.context.target.pronouns.genders) - 1 if error.to_default else 1
    else:
        # On a wrongly linked word or a bystander, it is an error that nobody makes.
        link = job.pools[error.word.sentence].seed.link(error.word.word)
        weight *= max(link.probability, _LEAST_TRUST)
        weight *= not (proposal.signals.get("bystander") or proposal.signals.get("stray"))
    return _nears(proposal, error.right), weight


def _contrastive_label(job: DocumentState, right: Document, proposal: Proposal) -> Label:
    if proposal.before != job.passage.document.segments[-1].draft:
        return _UNKNOWN
    return _nears(proposal, right.segments[-1].draft or ""), _CONTRASTIVE


def _compared_label(
    job: DocumentState,
    reference: Reference,
    accepted: dict[str, Counter[str]],
    weight: float,
    proposal: Proposal,
) -> Label:
    direction = reference.direction(proposal)
    if proposal.kind != "term":
        return direction == "towards", weight * (direction != "unclear")
    # To swap a word that the translators use too is no improvement.
    noun, old = job.context.word(proposal.word).lemma.lower(), job.context.read_seed(proposal.word)
    return direction == "towards" and not (old and accepted[noun][old.lemma]), weight


def _nears(proposal: Proposal, right: str) -> bool:
    return _distance(proposal.after, right) < _distance(proposal.before, right)


def _distance(text: str, other: str) -> int:
    """In words."""
    changes = SequenceMatcher(None, text.split(), other.split(), False).get_opcodes()
    return sum(max(j - i, n - m) for tag, i, j, m, n in changes if tag != "equal")


def _noun_translations(references: Sequence[DocumentState]) -> dict[str, Counter[str]]:
    """The target lemmas of each English noun, with "" where it is not translated by a noun."""
    translations: dict[str, Counter[str]] = defaultdict(Counter)
    for job in references:
        for place in job.context.places():
            if (word := job.context.word(place)).upos == "NOUN" and word.form.isalpha():
                reading = job.context.read_seed(place)
                is_noun = reading is not None and reading.upos == "NOUN"
                translations[word.lemma.lower()][reading.lemma if reading and is_noun else ""] += 1
    return translations


def _steady_terms(references: Sequence[DocumentState]) -> dict[str, str]:
    """The nouns that the references repeat and mostly translate in one way."""
    return {
        noun: term
        for noun, counts in _noun_translations(references).items()
        for term, count in counts.most_common(1)
        if term and count > 1 and count >= _STEADY * counts.total()
    }
