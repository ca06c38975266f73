from docdecoder.core.document import Document, Segment
from docdecoder.core.progress import Stopwatch, ignore
from docdecoder.pipeline.batch import BatchJob
from docdecoder.pipeline.briefing import brief
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.project.reading import read_project
from docdecoder.pipeline.service import Service
from docdecoder.pipeline.tasks import Task
from docdecoder.seeds.base import Briefing

PROJECT = """
[people]
Quill = { gender = "female", also = ["the caretaker"] }
Tom = "male"
Absent = "male"
[address]
"Tom > Quill" = "formal"
"Tom > Absent" = "informal"
[terms]
"pump house" = { use = "station de pompage", found = "station de pompage: twice" }
valve = "soupape"
[lines]
"segment 2" = "Tom > Quill"
"""


def test_an_engine_is_told_what_matters_to_the_passage():
    texts = "The caretaker opened the pump house.", "Thank you."
    options = DecoderOptions(to="fr", has_hypotheses=True, project=read_project("p", PROJECT))
    task = Task(Document("1", tuple(map(Segment, texts))))
    (document,) = BatchJob(Service().setup(options), [task], ignore, Stopwatch()).documents
    assert brief(document, [0, 1]) == Briefing(
        [None, "Tom"],
        {"Quill (the caretaker)": "female", "Tom": "male"},
        {"Tom to Quill": "formal"},
        {"pump house": "station de pompage"},
    )
