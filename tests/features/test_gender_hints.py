"""A gender that the English leaves open, and that the draft, the user or a first name suggests."""

import pytest

from docdecoder import Translator
from docdecoder.core.document import Document, Segment
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service, decode
from docdecoder.pipeline.tasks import Task

ENGLISH = "The pilot {} landed in Bonn. The crowd cheered. The pilot thanked the town."
GERMAN = "{} {} landete in Bonn. Die Menge jubelte. {} dankte der Stadt."


def findings(name, first, last, **options):
    draft = GERMAN.format(first, name, last)
    result = Translator("de", **options).translate(ENGLISH.format(name), draft=draft)
    return result.text == draft, [one for one in result.findings if one.feature == "gender"]


def test_a_draft_that_gives_one_person_two_genders_is_wrong_somewhere():
    _, (found,) = findings("Kiran Voss", "Die Pilotin", "Der Pilot")
    assert (found.words, found.proposal) == ("Der Pilot", "Die Pilotin")
    assert found.reason.startswith('Kiran Voss is also translated as a woman: "Pilotin"')


def test_a_first_name_raises_a_suggestion_and_never_makes_a_change():
    is_unchanged, found = findings("Helga Voss", "Der Pilot", "Der Pilot", confidence=0)
    assert is_unchanged
    assert [(one.status, one.proposal) for one in found] == [("suggested", "Die Pilotin")] * 2
    assert len({one.group for one in found}) == 1


@pytest.mark.parametrize(
    ("name", "form"),
    [("Kiran Voss", "Die Pilotin"), ("Kiran Voss", "Der Pilot"), ("Helga Voss", "Die Pilotin")],
)
def test_a_draft_that_keeps_to_one_gender_is_left_alone(name, form):
    assert findings(name, form, form) == (True, [])


def test_a_first_name_makes_a_doubtful_link_less_sure():
    def probability(name):
        english = f"She lost the vote. {name} is a teacher."
        draft = f"Sie verlor die Wahl. {name} ist Lehrer."
        found = Translator("de", confidence=0).translate(english, draft=draft).findings
        return max((one.probability for one in found), default=0.0)

    assert probability("Helga Voss") > probability("Horst Voss")


def test_a_typed_gender_is_evidence_for_the_other_places():
    options = DecoderOptions(to="fr", has_hypotheses=True, revisable=True, threads=1)
    english = "The director arrived. We thanked the director."
    segment = Segment(english, draft="Le directeur est arrivé. Nous avons remercié le directeur.")
    (first,) = decode(Service(), options, [Task(Document("1", (segment,)))])
    assert not first.findings
    typed = {first.sentences[0].id: "La directrice est arrivée."}
    (found,) = first.revision.revise({}, typed).findings
    assert (found.proposal, found.evidence) == ("la directrice", 1)
    assert "as you have typed" in found.reason
