"""Drafts in any spelling, and what their files can take. The examples are model-written."""

import io
import pickle
import unicodedata
from functools import partial

import pytest

from docdecoder.analysis.parsers.unparsed import UnparsedAnalyzer
from docdecoder.core.document import (
    Document,
    Replacement,
    Segment,
    Span,
    TranslatedSegment,
    apply_replacements,
)
from docdecoder.languages.registry import language_of
from docdecoder.pipeline.passage import split_segments
from tests.formats import word
from tests.formats.test_subtitles import srt
from tests.formats.translators import drafted

decomposed = partial(unicodedata.normalize, "NFD")


def passage_of(*segments):
    analyzers = (UnparsedAnalyzer(language_of(code).parsing) for code in ("en", "fr"))
    return split_segments([Document("1", segments)], *analyzers, language="fr")[0]


def edit_of(unit, old, new):
    start = unit.draft.find(old)
    return (Replacement(start, start + len(old), new),) * (start >= 0)


def edited(passage, old, new):
    edits = [edit_of(unit, old, new) for unit in passage.units]
    units = [
        TranslatedSegment(apply_replacements(unit.draft, edit), replacements=edit)
        for unit, edit in zip(passage.units, edits, strict=True)
    ]
    return passage.join(units, "fr")


def test_a_units_replacements_are_placed_in_its_segments_draft():
    passage = passage_of(Segment("She came. She is ready.", draft="Elle est venue.  Il est prêt."))
    (segment,) = edited(passage, "Il", "Elle")
    assert segment.text == "Elle est venue.  Elle est prêt."
    assert segment.replacements == ((17, 19, "Elle"),)


@pytest.mark.parametrize(
    ("written", "clean", "old", "new", "expected"),
    [
        ("Le chan\u00adteur", "Le chanteur", "e chanteur", "a chanteuse", "La chan\u00adteuse"),
        ("ami\u00ade", "amie", "amie", "ami", "ami"),
        (decomposed("Né là"), "Né là", "Né", "Née à", decomposed("Née à là")),
        ("C’est le chef", "C'est le chef", "le chef", "l'amie", "C’est l’amie"),
        ("C'est le chef", "C'est le chef", "le chef", "l'amie", "C'est l'amie"),
        ("‘C’est lui’", "‘C'est lui’", "lui", "elle", "‘C’est elle’"),
        ("C&#39;est le chef", "C'est le chef", "le chef", "l'amie", "C&#39;est l&#39;amie"),
        ("&quot;Il&amp;quot; dort", '"Il" dort', "Il", "Elle", "&quot;Elle&amp;quot; dort"),
        ("R&D &xyz; prêt", "R&D &xyz; prêt", "prêt", "prête", "R&D &xyz; prête"),
        ("Le di&recteur", "Le directeur", "e directeur", "a directrice", "La di&rectrice"),
        ("_Il dort", "Il dort", "Il", "Elle", "_Elle dort"),
        ("Vert&e", "Verte", "Verte", "Vert", "&Vert"),
        ("Voir &la page", "Voir la page", "la ", "", "Voir &page"),
    ],
)
def test_edits_are_found_in_one_spelling_and_made_in_the_drafts(written, clean, old, new, expected):
    passage = passage_of(Segment("Text", draft=written))
    assert passage.units[0].draft == clean
    assert edited(passage, old, new)[0].text == expected
    assert edited(passage, "absent", "")[0].text == passage.as_written(0, clean) == written


def test_links_and_protected_text_are_those_of_the_written_english():
    text = decomposed("A ca\u00adfé café")
    passage = passage_of(Segment(text, protected=(Span(9, 14),)))
    assert passage.units[0].source.text == "A café " + decomposed("café")
    assert passage.units[0].source.protected == (Span(7, 12),)
    (segment,) = passage.join([TranslatedSegment("Un bar", ((Span(2, 6), Span(3, 6)),))], "fr")
    assert text[slice(*segment.links[0][0])] == decomposed("ca\u00adfé")


BREAK = "<w:r><w:br/></w:r>"


@pytest.mark.parametrize(
    ("format", "draft", "old", "new", "is_allowed"),
    [
        ("markdown", "le `le` vert", "le le", "la le", True),
        ("markdown", "le `vert` vert", "le vert", "la verte", False),
        ("html", "<p>avec le<br>copain de Léa</p>", "le copain", "l'ami", True),
        ("srt", srt("Le", "copain"), "Le copain", "L'ami", False),
        ("srt", srt("dit", "au", "chef"), "au ", "", False),
        ("srt", srt("Je vous", "aime"), "vous aime", "t'aime", True),
        (
            "docx",
            word.docx(word.run("Je vous") + BREAK + word.run("aime bien")),
            "vous ",
            "t'",
            True,
        ),
        ("docx", word.docx(word.field("PAGE", "3") + word.run(" dort")), "3", "La 3", False),
    ],
    ids=range(8),
)
def test_an_edit_is_allowed_if_and_only_if_it_reaches_the_file(format, draft, old, new, is_allowed):
    file = drafted(draft, draft, format)
    passage = passage_of(*pickle.loads(pickle.dumps(next(file.documents()).segments)))
    assert passage.allows(0, edit_of(passage.units[0], old, new)) == is_allowed
    segments, out = edited(passage, old, new), io.BytesIO()
    file.write([segments], out, "fr")
    content = out.getvalue() if format == "docx" else out.getvalue().decode()
    assert (content != draft) == is_allowed


@pytest.mark.parametrize("parting", [BREAK, "<w:r><w:tab/></w:r>"])
def test_words_that_an_elision_joins_move_behind_a_break_in_word(parting):
    draft = word.docx(word.run("Je vous") + parting + word.run("aime"))
    file = drafted(word.docx(word.run("I love you")), draft, "docx")
    out = io.BytesIO()
    file.write([edited(passage_of(*next(file.documents()).segments), "vous ", "t'")], out, "fr")
    assert [word.shown(out.getvalue(), f"(//w:t)[{n}]") for n in (1, 2)] == ["Je", "t'aime"]


def test_a_sentence_that_translates_another_one_takes_no_edit():
    source = "The director arrived on Monday. The manager left on Friday. Thank you for your help."
    draft = "Le gérant est parti vendredi. Merci pour votre aide. Le train roule vers la montagne."
    passage = passage_of(Segment(source, draft=draft))
    (first,) = (at for at, unit in enumerate(passage.units) if "director" in unit.source.text)
    assert not passage.allows(first, edit_of(passage.units[first], "gérant", "gérante"))
