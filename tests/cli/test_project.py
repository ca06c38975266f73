"""`docdecoder project` and `--project`, on the guide's example."""

import shutil
import tomllib
from pathlib import Path

import pytest

from docdecoder import Translator

EXAMPLE = Path(__file__).parents[2] / "examples" / "book"
TALK = "Are you coming?", "You are late.", "Are you coming too?"


def subtitles(*lines):
    times = (f"00:00:0{2 * at},000 --> 00:00:0{2 * at + 1},000" for at in range(5))
    return "".join(f"{at}\n{next(times)}\n{line}\n\n" for at, line in enumerate(lines, 1))


def test_the_guides_three_chapters(cli, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    assert cli("project", "en", "--to", "fr", "--draft", "finished", "-o", "book.toml").code == 0
    file = tmp_path / "book.toml"
    text = file.read_text(encoding="utf-8")
    written = tomllib.loads(text)
    assert next(iter(written["questions"])) == "gender: Ash"
    assert written["people"]["Quill"]["also"] == ["the caretaker"]
    assert written["people"]["Quill"]["found"] == "female: “She” in ch1.txt, line 3"
    assert written["terms"]["pump house"]["use"] == "station de pompage"
    assert written["style"]["quotes"]["use"] == "french"

    text = text.replace('"gender: Ash" = ""', '# Asked the author.\n"gender: Ash" = "female"')
    file.write_text(text.replace("ignore = []", 'ignore = ["Heron Lock"]'), encoding="utf-8")
    chapters = "en/ch2.txt", "en/ch3.txt"
    run = cli("translate", *chapters, "--draft", "drafts", "--project", "book.toml", "-o", "mended")
    assert "warning" not in run.err
    mended = "".join(one.read_text(encoding="utf-8") for one in (tmp_path / "mended").iterdir())
    for words in ("La gardienne", "la station de pompage", "Voulez-vous", "une inspectrice"):
        assert words in mended

    assert cli("project", "en", "--draft", "mended", "-o", "book.toml").code == 0
    text = file.read_text(encoding="utf-8")
    again = tomllib.loads(text)
    assert "# Asked the author." in text and "gender: Ash" not in again["questions"]
    assert again["people"]["Ash"] == "female"
    assert all(again[part] == written[part] for part in ("address", "terms", "style"))


@pytest.mark.usefixtures("fake_judge")
def test_a_stated_speaker_and_listener_bring_their_pairs_register(write):
    project = write(
        "p.toml",
        '[people]\n"Ann Lee" = { also = ["Annie"] }\n[address]\n"Ann Lee > Bo" = "Sie"\n'
        '"Bo > Ann Lee" = "du"\n[lines]\n"ep1, cue 1" = "Annie > Bo"\n"ep1, cue 2" = "Bo > Annie"\n',
    )
    draft = subtitles("Kommst du?", "Sie sind spät dran.", "Kommst du auch?")
    translator = Translator("de", project=project)
    mended, other = (
        translator.translate(subtitles(*TALK), format="srt", draft=draft, name=name).text
        for name in ("ep1.en.srt", "ep10.en.srt")
    )
    assert "Kommen Sie?" in mended and "Du bist spät dran." in mended
    assert "Kommen Sie?" not in other


@pytest.mark.usefixtures("fake_judge")
def test_a_gender_that_the_english_contradicts_is_warned_of(write):
    project = write("p.toml", '[people]\nKim = "female"\nAbsent = "male"')
    result = Translator("fr").translate(
        "Kim was tired. He cut himself.", draft="Kim était fatigué. Il se coupa.", project=project
    )
    assert result.warnings == ("""sentence 2: 'Kim' is stated to be female, but the English has "He\"""",)  # fmt: skip


@pytest.mark.usefixtures("fake_judge")
def test_a_found_term_yields_to_a_chapter_that_keeps_to_another(write):
    entry = '"pump house" = { use = "station de pompage", found = "station de pompage: twice" }'
    translator = Translator("fr", project=write("p.toml", f"[terms]\n{entry}"))
    verbs = ("saw", "vu"), ("painted", "peint"), ("sold", "vendu"), ("left", "quitté")
    english = [f"We {verb} the pump house." for verb, _ in verbs]
    french = [f"Nous avons {verb} la maison de pompage." for _, verb in verbs]
    assert "station de pompage" in translator.translate(english[0], draft=french[0]).text
    assert translator.translate(" ".join(english), draft=" ".join(french)).changes == ()


def test_a_bad_project_is_refused_and_left_as_it_is(cli, write):
    source, project = write("a.txt", "Kim came."), write("p.toml", 'to = "de"\n[people]\nKim = "x"')
    run = cli("project", source, "-o", project)
    assert run.code == 1 and "p.toml:3: unknown gender 'x'" in run.err
    assert project.read_text().endswith('Kim = "x"')
    run = cli("project", source, "--to", "fr", "-o", write("q.toml", 'to = "de"'))
    assert run.code == 1 and "is a project for 'de'" in run.err
    assert cli("project", source, "--to", "fr", "-o", source).code and source.read_text() == "Kim came."  # fmt: skip


@pytest.mark.usefixtures("fake_judge")
def test_a_translators_form_of_a_name_is_kept(write, tmp_path):
    english = "King Herod built the fort. Herod said that he was proud."
    french = "Le roi Hérode a construit le fort. Hérode a dit qu'il était fier."
    translator, project = Translator("fr"), tmp_path / "p.toml"
    translator.project(write("en.txt", english), draft=write("fr.txt", french), output=project)
    assert "Herod" in project.read_text(encoding="utf-8")
    assert translator.translate(english, draft=french, project=project).text == french
