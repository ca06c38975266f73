from contextlib import closing

from docdecoder.core.cache import ResultCache
from docdecoder.core.document import Document, Segment, TranslatedSegment
from docdecoder.core.results import DocumentResult, FindingResult, SearchLog
from docdecoder.pipeline.jobs.journal import Journal
from docdecoder.pipeline.tasks import Task


def test_a_batch_comes_back_whole_unless_its_decisions_changed(tmp_path):
    finding = FindingResult(
        "a", "gender", "made", 0.9, "why", "line 1", 1, 1, "It.", "Il.", "Elle.", "Il", "Elle"
    )
    segments = (TranslatedSegment("Elle.", notes=("Il -> Elle",)),)
    result = DocumentResult("1", segments, 0, 1, {}, (), (), SearchLog(), [], findings=(finding,))
    decoded = []

    def run(batches, progress):
        for (task,) in batches:
            decoded.append(task.decisions)
            yield [result]

    with closing(ResultCache.open(tmp_path / "journal")) as store:
        for decisions in ({}, {}, {"a": False}):
            batch = [Task(Document("1", (Segment("It."),)), decisions=decisions)]
            assert list(Journal(store, {}).run([batch], run, lambda _: None)) == [[result]]
    assert decoded == [{}, {"a": False}]
