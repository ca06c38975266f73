"""Edits with their signals, labelled by what they do to translations whose reference is known."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from docdecoder.core.document import Document, Segment, glossary_entries
from docdecoder.core.formality import Formality
from docdecoder.evaluation.mending.direction import Reference
from docdecoder.evaluation.mending.planting import PLANTED_SHARE, plant_errors
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.propose.proposals import Proposal
from docdecoder.pipeline.service import Service
from docdecoder.pipeline.state import DocumentState
from docdecoder.pipeline.tasks import make_tasks

# The share of a draft's pronouns and people that are taken to have the wrong gender: where that is
# the one that systems fall back on, the masculine or German "es", and where it is another.
ERROR_RATES = {"pronoun": (0.3, 0.05), "gender": (0.08, 0.005), "clash": (0.05, 0.05)}
_CONTRASTIVE = 0.3  # wrong items for each right one; their errors are real, unlike some planted
_LEAST_TRUST = 0.3  # in a word that was found by its place in the parse alone
_PARAPHRASED = 0.15  # places where a term has no word of its own, for each that has another
_STEADY = 0.75  # the share of a noun's occurrences that a glossary's translation has


@dataclass(frozen=True)
class LabelledEdit:
    proposal: Proposal
    improves: bool
    weight: float
    origin: str  # "right", "planted", "draft" or "generated"


@dataclass
class LabelledEdits:
    """It makes no edit, so each is seen with the translation as it was given."""

    options: DecoderOptions
    found: list[LabelledEdit] = field(default_factory=list)
    right_sentences: int = 0

    def __post_init__(self) -> None:
        self.options = replace(
            self.options, confidence=1.0, all_signals=True, formality=Formality("keep")
        )
        self._service = Service()

    def add_planted(self, references: Sequence[Document]) -> None:
        """Every edit of a reference does harm; those that undo a planted error do good."""
        planted = []
        for job in self._inspect(references):
            self._add_right(job)
            planted.append(plant_errors(job))
        for own, job in zip(planted, self._inspect([one.document for one in planted]), strict=True):
            for proposal in job.gate.unmade:
                error = own.errors.get(proposal.word.sentence)
                if error and error.wrong == proposal.before and proposal.kind != "term":
                    to_default, to_other = ERROR_RATES[error.kind]
                    weight = to_default if error.to_default else to_other
                    weight *= error.places / PLANTED_SHARE
                    if error.kind != "pronoun":
                        # On a wrongly linked word or a bystander, it is an error that nobody makes.
                        link = job.pools[error.word.sentence].seed.link(error.word.word)
                        weight *= max(link.probability, _LEAST_TRUST)
                        weight *= not (proposal.signals["bystander"] or proposal.signals["stray"])
                    self._add_wrong(proposal, error.right, weight)

    def add_contrastive(self, pairs: Sequence[tuple[Document, Document]]) -> None:
        """Each pair is right and wrong in its last segment."""
        for job in self._inspect([right for right, _ in pairs]):
            self._add_right(job)
        for (right, _), job in zip(pairs, self._inspect([one for _, one in pairs]), strict=True):
            for proposal in job.gate.unmade:
                if proposal.before == job.task.document.segments[-1].draft:
                    self._add_wrong(proposal, right.segments[-1].draft or "", _CONTRASTIVE)

    def add_drafts(self, references: Sequence[Document], drafts: Sequence[Document]) -> None:
        self._add_compared(list(self._inspect(references)), self._inspect(drafts), "draft")

    def add_generated(self, references: Sequence[Document]) -> None:
        """From the model's own translation, first by itself and then under a glossary."""
        jobs = list(self._inspect(references))
        sources = [
            replace(one, segments=tuple(replace(segment, draft=None) for segment in one.segments))
            for one in references
        ]
        inspect = self._service.inspect
        self._add_compared(jobs, inspect(self.options, make_tasks(sources)), "generated")
        terms = _steady_terms(jobs)
        alone = dict.fromkeys(("gender", "agreement", "pronoun", "terms"), 0.0)
        options = replace(self.options, glossary=glossary_entries(terms), weights=alone)
        known = len(self.found)
        self._add_compared(jobs, inspect(options, make_tasks(sources)), "generated")
        self._add_untranslated(options, jobs, list(terms), len(self.found) - known)

    def _add_untranslated(
        self,
        options: DecoderOptions,
        references: Sequence[DocumentState],
        nouns: list[str],
        others: int,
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
        found = [
            proposal
            for start, job in zip(places, self._inspect(documents, options), strict=True)
            for proposal in job.gate.unmade
            if (proposal.word.sentence, job.context.word(proposal.word).start) == (0, start)
        ]
        weight = _PARAPHRASED * others / max(len(found), 1)
        self.found += [LabelledEdit(proposal, False, weight, "planted") for proposal in found]

    def _inspect(
        self, documents: Sequence[Document], options: DecoderOptions | None = None
    ) -> Iterator[DocumentState]:
        for_drafts = replace(options or self.options, model=None, has_hypotheses=True)
        return self._service.inspect(for_drafts, make_tasks(documents))

    def _add_right(self, job: DocumentState) -> None:
        self.right_sentences += sum(not pool.unit.locked for pool in job.pools)
        self.found += [LabelledEdit(proposal, False, 1.0, "right") for proposal in job.gate.unmade]

    def _add_wrong(self, proposal: Proposal, right: str, weight: float) -> None:
        before, after = (_distance(text, right) for text in (proposal.before, proposal.after))
        self.found.append(LabelledEdit(proposal, after < before, weight, "planted"))

    def _add_compared(
        self, references: Sequence[DocumentState], systems: Iterator[DocumentState], origin: str
    ) -> None:
        accepted = _noun_translations(references)
        for own, system in zip(references, systems, strict=True):
            reference = Reference(own, system)
            for proposal in system.gate.unmade:
                direction = reference.direction(proposal)
                improves = direction == "towards"
                if proposal.kind == "term":
                    # To swap a word that the translators use too is no improvement.
                    noun = system.context.word(proposal.word).lemma.lower()
                    old = system.context.read_seed(proposal.word)
                    improves &= not (old and accepted[noun][old.lemma])
                if direction != "unclear" or proposal.kind == "term":
                    self.found.append(LabelledEdit(proposal, improves, 1.0, origin))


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
