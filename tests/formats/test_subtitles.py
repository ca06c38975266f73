import pysubs2
import pytest

from docdecoder.core.errors import InputError
from docdecoder.formats.sources import attach_draft, source_from_text
from tests.formats.translators import says, segments, shout, texts, translate


def srt(*cues):
    return "".join(
        f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{cue}\n\n" for n, cue in enumerate(cues, 1)
    )


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (
            ["The baker who\nlives here has", "sold it.", "Yes."],
            ["The baker who lives here has sold it.", "Yes."],
        ),
        (["We went to", "Paris."], ["We went to Paris."]),
        (["I think...", "...that it fell."], ["I think that it fell."]),
        (["Well...", "No."], ["Well...", "No."]),
        (["- Who is\nthere?\n- Me."], ["Who is there?", "Me."]),
        (
            ["[door slams]\nStop it", "♪ la la ♪", "now."],
            ["[door slams]", "Stop it", "la la", "now."],
        ),
        (["Chapter One", "It was late."], ["Chapter One", "It was late."]),
        (["{\\an8}<i>a < b,</i>\n<i>he said.</i>"], ["a < b, he said."]),
        (["", "42"], []),
    ],
)
def test_sentences_are_joined_over_cues(cues, expected):
    assert texts(srt(*cues), "srt") == expected


def test_a_long_pause_ends_a_sentence():
    text = srt("we waited", "and waited").replace("00:00:02", "00:01:02")
    assert texts(text, "srt") == ["we waited", "and waited"]


@pytest.mark.parametrize(
    ("cues", "translation", "links", "expected"),
    [
        (
            ["The baker who lives\nabove the shop has", "<i>sold her old van.</i>"],
            "Die Bäckerin, die über dem Laden wohnt, hat ihren alten Wagen verkauft.",
            "0-0 1-1 2-3 3-7 4-4 5-5 6-6 7-9 8-13 9-10 10-11 11-12",
            ["Die Bäckerin, die über\ndem Laden wohnt, hat", "<i>ihren alten Wagen verkauft.</i>"],
        ),
        (["Is it", "really", "so?"], "Vraiment ?", "", ["Vraiment ?"] * 3),
        (
            ["ANA: I think...", "...so."],
            "Je crois bien.",
            "0-0 1-1 2-2",
            ["ANA: Je crois...", "...bien."],
        ),
        (["<i>Two\nlines.</i>"], "Eins.", "", ["<i>Eins.</i>"]),
    ],
)
def test_translations_are_shared_out(cues, translation, links, expected):
    output = translate(srt(*cues), "srt", says(translation, links))
    assert output == srt(*expected)
    assert len(pysubs2.SSAFile.from_string(output)) == len(cues)


def test_labels_name_the_speaker_until_another_speaks():
    text = srt("MARY: I left.", "I ran.", "- Why?\n- Dr. Li (softly): I know.", "Note: Go.")
    assert [(s.speaker, s.text) for s in segments(text, "srt")] == [
        ("MARY", "I left."),
        ("MARY", "I ran."),
        (None, "Why?"),
        ("Dr. Li", "I know."),
        ("Dr. Li", "Note: Go."),
    ]


def test_webvtt_keeps_notes_styles_ids_and_settings():
    text = (
        "WEBVTT - keep\n\nSTYLE\n::cue { color: red }\n\nNOTE keep\nthis\n\n"
        "intro\n00:01.000 --> 00:02.000 align:start\n<v.loud Ana Li>Salt &amp; <c.x>oil</c>.\n"
    )
    assert [(s.speaker, s.text) for s in segments(text, "vtt")] == [("Ana Li", "Salt & oil.")]
    assert translate(text, "vtt", shout) == text.replace("Salt", "SALT").replace("oil", "OIL")


def test_a_draft_is_matched_by_cue(save):
    documents = list(source_from_text(srt("It fell", "and broke.", "Oh."), "srt").documents())
    [document] = attach_draft(documents, save(srt("Es fiel.", "Es brach,", "oh.")), "srt")
    assert [segment.draft for segment in document.segments] == ["Es fiel. Es brach,", "oh."]
    with pytest.raises(InputError, match="has 1 cue, but the source has 3"):
        list(attach_draft(documents, save(srt("Es fiel.")), "srt"))


@pytest.mark.parametrize(
    ("text", "format", "message"),
    [
        ("Just prose.", "srt", ":1: not SubRip"),
        (srt("a") + "2\n00:00:02,000 --> 00:0", "srt", ":6: a cue's timing"),
        (srt("a", "b").replace("00:00:02,000", "0o:00"), "srt", ":6: a cue's timing"),
        (srt("a"), "vtt", "not WebVTT"),
        ("WEBVTT\n\n" + srt("a"), "vtt", ":4: a cue's timing"),
    ],
)
def test_broken_subtitles_are_refused(text, format, message):
    with pytest.raises(InputError, match=message):
        texts(text, format)
