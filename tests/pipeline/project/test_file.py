import tomllib
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docdecoder.core.document import GivenGender, GlossaryEntry
from docdecoder.core.errors import InputError
from docdecoder.core.formality import Formality
from docdecoder.core.project import Character, Lines, Pair, Place, Project, Question, Quotes, Term
from docdecoder.pipeline.project.reading import read_project
from docdecoder.pipeline.project.writing import project_text

EDITED = """\
version = 1  # mine
to = "fr"

[questions]
"gender: Ash" = "f"  # 9 places: female, male or neutral?  # the author says so
"who: the caretaker" = "Quill"
"address: Tom > Quill" = "vous"
"term: lamp room" = ""  # 3 places: which?

[people]
# The keeper's family
Tom = "male"
"Mara Voss" = { gender = "female", also = ["Mara"], found = "female: “she” in ch1.txt, line 3" }  # a doctor

[people.Quill]
gender = "female"  # corrected
found = "male: “he” in ch1.txt, line 9"

[address]
"Mara <> Tom" = "tu"

[terms]
"Gull Island" = { use = "île aux Mouettes", found = "île aux Mouettes: 3 times" }

[lines]
"ep1, cues 2-4" = "Mara > Quill"
"ch2.txt" = { who = { I = "Tom" } }
"""


def read(text):
    return read_project("p.toml", text)


def test_changed_values_and_answers_are_stated():
    project = read(EDITED)
    assert set(project.people) == {
        Character("Tom", "male"),
        Character("Mara Voss", "female", ("Mara",), "“she” in ch1.txt, line 3"),
        Character("Quill", "female", ("the caretaker",)),
        Character("Ash", "female"),
    }
    assert project.pair("Tom", "Mara Voss") == Pair("Tom", "Mara", "informal")
    assert project.pair("tom", "Caretaker").manner == "formal"
    assert project.pair("Quill", "Tom") is None and project.main_name("Voss") == "Mara Voss"
    assert project.lines[0] == Lines(Place("ep1", "cue", 2, 4), "Mara", "Quill")
    assert project.questions == (Question("term", "lamp room", 3, "which?"),)


def test_writing_files_the_answers_and_keeps_all_else():
    project = read(EDITED)
    text = project_text(project, EDITED)
    assert set(read(text).people) == set(project.people) and read(text).pairs == project.pairs
    assert list(tomllib.loads(text)["questions"]) == ["term: lamp room"]
    assert "the author says so" in text
    lost = set(EDITED.splitlines()[8:]) - set(text.splitlines())
    assert lost == {'found = "male: “he” in ch1.txt, line 9"'}
    assert project_text(read(text), text) == text


def test_flags_override_the_file():
    project = read(EDITED).with_genders([GivenGender("mara", "neutral")])
    assert project.person("Mara") == Character("Mara Voss", "neutral", ("Mara",))
    assert project.with_formality(Formality("formal")).pair("Tom", "Mara").manner == "formal"
    own = project.with_formality(Formality.parse("Tom>Mara Voss=keep"))
    assert (own.pair("Tom", "Mara").manner, own.pair("Mara", "Tom").manner) == ("keep", "informal")
    listed = project.with_glossary([GlossaryEntry("gull island", "Gull Island", 1)])
    assert [one.target for one in listed.terms] == ["Gull Island"]


def test_merging_keeps_what_is_stated():
    own = Project(terms=(Term("a", "1"), Term("b", "2", "seen"), Term("c", "3")))
    other = Project("fr", terms=(Term("a", "4", "seen"), Term("b", "5", "seen"), Term("c", "6")))
    assert [one.target for one in own.merged(other).terms] == ["1", "5", "6"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("version = 2", 1, "project version 2"),
        ('\nto = "xx"', 2, "unknown target language"),
        ("[peeple]", 1, "did you mean 'people'"),
        ("[people]\nAnn = female", 2, "not TOML"),
        ('[people]\nAnn = "f"\nAnn = "m"\nBo = "m"', 3, "not TOML"),
        ('[people]\nAnn = "f"\nann = "m"', 3, "already listed"),
        ('[people]\nAnna = "f"\nAnn = "femal"', 3, "did you mean 'female'"),
        ('[terms]\nAnn = "Anne"\n[people]\nAnn = { gendre = "f" }', 4, "did you mean 'gender'"),
        ("[people]\nAnn = { also = [1] }", 2, "also must be text"),
        ('[address]\nAnn = "tu"', 2, "SPEAKER > LISTENER"),
        ('[terms]\nvalve = "TODO"', 2, "needs a translation"),
        ('[style]\nquotes = "frensh"', 2, "did you mean 'french'"),
        ('[lines]\n"a.srt, cues 9-2" = "Ann"', 2, "a place is written"),
        ('[lines]\n"a.srt, page 2" = "Ann"', 2, "a place is written"),
        ('[questions]\n"gender: Ann" = "yes"', 2, "unknown gender"),
        ('[questions]\n"age: Ann" = ""', 2, "KIND: SUBJECT"),
    ],
)
def test_a_fault_is_named_with_its_line(text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read(text)
    assert caught.value.line == line


WORDS = st.text("aé\"'\\#=[]{}.:“", min_size=1).map(lambda text: f"x{text}x")


@settings(max_examples=12, derandomize=True, deadline=None)
@given(WORDS, WORDS, WORDS)
def test_any_text_comes_back_as_it_was_written(name, other, found):
    project = Project(
        "de",
        (Character(name, "male", (other,), found), Character(f"{name} B")),
        (Pair(name, other, "formal", found),),
        (Term(name, other, found),),
        Quotes("swiss", found),
        (Lines(Place(name, "line", 1, 2), name, "", ((other, name),)),),
        (other,),
        (Question("gender", name, 2, f"{found}\n"),),
    )
    text = project_text(project)
    assert read(text) == project and read(text).questions[0][:3] == ("gender", name, 2)
    assert read(project_text(replace(Project(), language="de"), text)) == Project("de")
