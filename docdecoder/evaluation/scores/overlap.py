"""BLEU and chrF, computed by sacreBLEU with its default settings."""

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.metrics.base import Metric

from docdecoder.evaluation.scores.measures import Measure


def bleu(outputs: Sequence[str], references: Sequence[str]) -> Measure:
    return _measure(BLEU(force=True), outputs, references)


def chrf(outputs: Sequence[str], references: Sequence[str]) -> Measure:
    return _measure(CHRF(), outputs, references)


def signatures() -> dict[str, str]:
    return {
        name: metric(references=[["."]]).get_signature().format()
        for name, metric in (("bleu", BLEU), ("chrf", CHRF))
    }


def _measure(metric: Metric, outputs: Sequence[str], references: Sequence[str]) -> Measure:
    # sacreBLEU has no public way to per-segment statistics; its own significance tests use these.
    statistics = metric._extract_corpus_statistics(outputs, [references])
    return Measure(
        np.array(statistics, dtype=np.float64),
        lambda totals: metric._compute_score_from_stats([int(total) for total in totals]).score,
    )
