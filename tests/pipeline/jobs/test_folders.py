from pathlib import Path

import pytest

from docdecoder.core.errors import InputError
from docdecoder.pipeline.jobs.folders import find_files


@pytest.fixture
def pairs(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def find(names, source="a", draft="b", **keywords):
        for name in names:
            write(name, "")
        found = find_files([Path(source)], Path(draft), "de", **keywords)
        return [(str(one.source), one.draft and str(one.draft)) for one in found]

    return find


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("ep1.srt", "ep1.srt"),
        ("ep1.en.srt", "ep1.de.srt"),
        ("ep1.srt", "EP1.ger.SRT"),
        ("ep1.eng.forced.srt", "ep1.deu.forced.srt.gz"),
        ("manual_en-US.docx", "Manual (German).docx"),
        ("manual.docx", "manual - Deutsch.docx"),
        ("how-to.htm", "how-to_de_AT.html"),
        ("tour-de-france.txt", "tour-de-france-de.txt"),
        ("app.pot", "app.de.po"),
        ("corpus.en", "corpus.de"),
        ("en/part 1/intro.md", "de/part 1/intro.md"),
        ("caf\u00e9.txt", "cafe\u0301.txt"),
    ],
)
def test_names_that_pair(source, draft, pairs):
    assert pairs([f"a/{source}", f"b/{draft}"]) == [(f"a/{source}", f"b/{draft}")]


def test_chapters_come_in_reading_order_each_with_its_own_draft(pairs):
    names = ["ch2.txt", "ch10.txt", "part/ch2.txt"]
    found = pairs([f"{folder}/{name}" for folder in "ab" for name in names])
    assert found == [(f"a/{name}", f"b/{name}") for name in names]


@pytest.mark.parametrize(
    ("names", "source", "draft"),
    [
        (["s/ep.en.srt", "s/ep.de.srt", "s/ep.fr.srt"], "s", "s"),
        (["s/ep.srt", "s/ep.de.srt"], "s/ep.srt", "s"),
        (["s/x.md", "s/de/x.md", "s/it/x.md"], "s", "s/de"),
        (["s/en/x.md", "s/de/x.md", "s/it/x.md"], "s/en", "s"),
        (["a/ep.en.srt", "b/ep.de.srt", "a/ep.de.srt", "b/ep.en.srt"], "a", "b"),
    ],
)
def test_a_folder_may_hold_several_languages(names, source, draft, pairs):
    assert pairs(names, source, draft) == [tuple(names[:2])]


def test_every_missing_partner_is_named(pairs, caplog):
    names = ["a/1.txt", "a/2.txt", "a/3.txt", "b/1.txt", "b/2.fr.txt", "b/3.md", "b/4.txt"]
    with pytest.raises(InputError, match=r"^b: has no draft of a/2.txt, a/3.txt$"):
        pairs(names)
    assert [draft for _, draft in pairs(names, all_drafted=False)] == ["b/1.txt", None, None]
    assert "have no source are left out: b/2.fr.txt, b/4.txt" in caplog.text


def test_two_drafts_that_fit_equally_are_refused(pairs):
    with pytest.raises(InputError, match=r"b/x.de-AT.md or b/x.de.md could be its draft"):
        pairs(["a/x.md", "b/x.de.md", "b/x.de-AT.md"])


def test_a_folder_of_drafts_alone_is_refused(pairs):
    with pytest.raises(InputError, match="no English file"):
        pairs(["s/x.de.md"], "s", "s")
