"""The decoder's score for each of a contrastive item's translations."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from docdecoder.core.document import Document
from docdecoder.core.errors import UsageError
from docdecoder.core.progress import Stopwatch, ignore
from docdecoder.pipeline.anneal.phrases import PhraseOptionSearch
from docdecoder.pipeline.briefing import brief
from docdecoder.pipeline.passage import whole_segments
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.setup import Setup
from docdecoder.pipeline.state import DocumentState
from docdecoder.pipeline.tasks import Task
from docdecoder.seeds.base import SeedTask
from docdecoder.seeds.rescoring import RescoringQuery
from docdecoder.seeds.units import Hypothesis


def score_variants(setup: Setup, document: Document, variants: Sequence[str]) -> list[float]:
    """The document's score with each translation of its last segment.

    The other segments are context: they keep their drafts, or else the seed's translation.
    """
    if (model := setup.seeder.rescorer) is None:
        raise UsageError("a --system cannot score given translations; use an NMT --model")
    (passage,) = whole_segments([document], setup.english, tokenized=setup.works_on_tokens)
    source = passage.units[-1].source
    scores = [model.score(source, text) for text in variants]
    # Some features compare with the seed, so the variants' order must not decide which that is.
    _, favourite = max(zip(scores, variants, strict=True))
    units = (*passage.units[:-1], replace(passage.units[-1], draft=favourite, locked=True))
    state = DocumentState(setup, Task(document), replace(passage, units=units))
    task = SeedTask(units, None, PhraseOptionSearch(state), partial(brief, state))
    state.take_seeds(*setup.seeder.seed([task], setup.seed_settings, ignore, Stopwatch()))
    *context, _ = state.scorer.seeds
    candidates = list(map(partial(Candidate, source.sentence, setup.target), variants, scores))
    if state.pools[-1].in_context:
        before = (units[-2].source, context[-1].text)
        questions = [
            RescoringQuery(source, Hypothesis(favourite), text, before) for text in variants
        ]
        for candidate, verdict in zip(candidates, model.rescore(questions), strict=True):
            candidate.context = verdict.context if verdict else 0.0
    return [state.scorer.total(state.scorer.values([*context, one])) for one in candidates]
