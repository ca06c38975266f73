"""A verdict belongs to a document, an English word and a kind of change."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("fake_judge")

ENGLISH = "We met the new director on Monday in Lyon. She was very happy.\n"
DRAFT = "Nous avons rencontré le nouveau directeur lundi à Lyon. Elle était très contente.\n"


@pytest.fixture
def mend(cli, write):
    """Mend a file after the gender in `note.txt` has been rejected."""
    files = write("note.txt", ENGLISH), "--to", "fr", "--draft", write("note.fr.txt", DRAFT)
    report = json.loads(cli("check", *files, "--json").out)
    (finding,) = report["findings"]
    assert finding["status"] == "made"
    finding["decision"] = "reject"
    decisions = write("decisions.json", json.dumps(report))

    def run(*flags, name="note.txt", english=ENGLISH, draft=DRAFT):
        files = write(name, english), "--to", "fr", "--draft", write("draft.txt", draft)
        return cli("translate", *files, "--decisions", decisions, *flags)

    return run


def test_it_survives_another_edit_of_the_same_words(mend, write):
    glossary = write("terms.csv", "en,fr\ndirector,gérant\n")
    assert "le nouveau gérant" in mend("--glossary", glossary).out


@pytest.mark.parametrize("flags", [("--confidence", 0), ("--gender", "director=neutral")])
def test_it_survives_other_settings(flags, mend):
    assert "le nouveau directeur" in mend(*flags).out


@pytest.mark.parametrize(
    ("english", "draft"),
    [
        (ENGLISH, DRAFT.replace("nouveau", "jeune")),
        (ENGLISH.replace("Monday", "Friday"), DRAFT.replace("lundi", "vendredi")),
        (ENGLISH.replace("We met", "I saw"), DRAFT.replace("Nous avons rencontré", "J'ai vu")),
        (f"Good morning. {ENGLISH}", f"Bonjour. {DRAFT}"),
    ],
)
def test_it_survives_small_changes_to_the_text(english, draft, mend):
    run = mend(english=english, draft=draft)
    assert run.out == draft
    assert "no finding" not in run.err


def test_it_does_not_apply_to_another_file(mend):
    run = mend(name="other.txt")
    assert "la nouvelle directrice" in run.out
    assert "1 decision matches no finding" in run.err


def test_documents_of_one_file_have_their_own_ids(cli, write):
    source, draft = write("in.en", f"{ENGLISH}\n{ENGLISH}"), write("in.fr", f"{DRAFT}\n{DRAFT}")
    report = json.loads(cli("check", source, "--to", "fr", "--draft", draft, "--json").out)
    assert len({finding["id"] for finding in report["findings"]}) == 2
