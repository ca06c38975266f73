import pytest

from docdecoder.core.document import Document, Segment
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service
from docdecoder.pipeline.service import decode as run
from docdecoder.pipeline.tasks import Task


def decode(*segments, given=False, service=None, **options):
    """One document's setup and result, whose score is checked against its features."""
    service = service or Service()
    setup = service.setup(DecoderOptions(**{"to": "fr", "has_hypotheses": given} | options))
    segments = [Segment(one) if isinstance(one, str) else one for one in segments]
    (result,) = run(service, setup.options, [Task(Document("1", tuple(segments)))])
    assert result.error is None
    assert result.score >= result.seed_score or "confidence" in options
    assert result.score == pytest.approx(
        sum(setup.weights[n] * v for n, v in result.features.items())
    )
    return setup, result
