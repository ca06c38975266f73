import pysubs2
import pytest

from docdecoder.core.errors import InputError
from docdecoder.formats.base import FormatOptions
from docdecoder.formats.sources import attach_draft, open_source, source_from_text
from tests.formats.translators import (
    drafted,
    identity,
    replacing,
    says,
    segments,
    shout,
    texts,
    translate,
    write,
)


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
            ["Die Bäckerin,\ndie über dem Laden wohnt, hat", "<i>ihren alten Wagen verkauft.</i>"],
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


ASS = (
    "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,a note\n"
    "Dialogue: 0,0:00:01.00,0:00:03.00,Default,Ana,0,0,0,,{\\an8}Well, I am\\N{check}tired\n"
    "Dialogue: 0,0:00:03.00,0:00:05.00,Default,Ben,0,0,0,,so am I.\n"
    "Dialogue: 0,0:00:05.00,0:00:07.00,Sign,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}\n"
    "Dialogue: 0,0:00:07.00,0:00:09.00,Default,,0,0,0,,Go.\n"
)


def test_substation_actors_are_speakers():
    found = [(one.text, one.speaker) for one in segments(ASS, "ass")]
    assert found == [("Well, I am tired", "Ana"), ("so am I.", "Ben"), ("Go.", None)]
    events = pysubs2.SSAFile.from_string(translate(ASS, "ass", shout))
    assert [one.plaintext for one in events] == [
        "a note",
        "WELL,\nI AM TIRED",
        "SO AM I.",
        "m 0 0 l 9 9",
        "GO.",
    ]


def test_a_substation_draft_is_spliced():
    mended = write(drafted(ASS, ASS, "ass"), replacing("tired", "tired{}"))
    assert mended == ASS.replace("tired", "tired()")


def test_substation_samples(shared_data):
    for path in (shared_data / "formats" / "ass").iterdir():
        old, new = (
            pysubs2.SSAFile.from_string(write(open_source(path), own)) for own in (identity, shout)
        )
        assert [(e.start, e.plaintext.upper().split()) for e in old] == [
            (e.start, e.plaintext.split()) for e in new
        ]


def test_long_lines_break_at_good_places_and_fast_cues_are_told():
    source = source_from_text("7\n00:00:01,000 --> 00:00:03,000\nIt rained.\n", "srt")
    text = "Il a plu toute la journée, et nous sommes restés à la maison."
    lines = write(source, says(text)).splitlines()[2:]
    assert lines == ["Il a plu toute la journée,", "et nous sommes restés à la maison."]
    assert source.warnings == ["too fast to read, at over 20 characters a second: cue 7 (30)"]
    source.options = FormatOptions(line_length=25)
    assert max(map(len, write(source, says(text)).splitlines()[2:])) <= 25
    assert source.warnings[-1] == "too long for 2 lines: cue 7"


def test_rolling_captions_are_translated_once():
    cues = ["so we<00:00:00.500><c> went</c>", "so we went\nto the sea", "to the sea\nand swam"]
    text = "WEBVTT\n" + "".join(f"\n00:0{n}.000 --> 00:0{n}.900\n{c}\n" for n, c in enumerate(cues))
    assert texts(text, "vtt") == ["so we went to the sea and swam"]
    events = pysubs2.SSAFile.from_string(translate(text, "vtt", shout))
    assert [one.plaintext for one in events][1:] == [
        "SO WE WENT\nTO THE SEA",
        "TO THE SEA\nAND SWAM",
    ]


def test_two_voices_on_a_line_and_signs_that_are_no_tags():
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>I <3 you -> a lot.</v> <v Ben>Good.</v>\n"
    found = [(one.text, one.speaker) for one in segments(text, "vtt")]
    assert found == [("I <3 you -> a lot.", "Ana"), ("Good.", "Ben")]


def test_a_long_pause_may_end_a_scene_and_a_dash_brings_a_new_voice():
    cue = "00:00:{0:02},000 --> 00:00:{0:02},900\n{1}\n\n"
    text = "".join(map(cue.format, (1, 2, 20), ("Hi.", "- Hello.", "- Later.")))
    assert [segment.voice for segment in segments(text, "srt")] == ["anybody", "new", "scene"]


def test_a_cue_that_only_the_draft_has_gets_a_warning():
    cue = "{0}\n00:00:0{0},000 --> 00:00:0{0},900\n{1}\n\n".format
    source = source_from_text(cue(1, "Hello.") + cue(2, "♪"), "srt")
    draft = source_from_text(cue(1, "Salut.") + cue(2, "<i>♪</i>") + cue(3, "Traduit par X"), "srt")
    list(draft.as_draft_of(source.documents()))
    assert draft.warnings == ["the draft's cues that the source lacks are left as they are: 3"]
