"""The seed's NMT model as a judge."""

from collections.abc import Sequence

from docdecoder.seeds.judges.base import Comparison, Judge
from docdecoder.seeds.rescoring import Rescorer, RescoringQuery, fit_together
from docdecoder.seeds.units import Hypothesis


class NmtJudge(Judge):
    """It judges a sentence alone or, `in_context`, by what the sentence before adds to that."""

    def __init__(self, model: Rescorer, *, in_context: bool) -> None:
        self._model = model
        self._in_context = in_context

    def margins(self, comparisons: Sequence[Comparison]) -> list[float | None]:
        verdicts = self._model.rescore([self._question(one) for one in comparisons])
        return [one and (one.context if self._in_context else one.score) for one in verdicts]

    def _question(self, comparison: Comparison) -> RescoringQuery:
        source, old, new, _, context = comparison
        reads_on = self._in_context and context and fit_together(context[-1][0], source)
        return RescoringQuery(source, Hypothesis(old), new, context[-1] if reads_on else None)
