from docdecoder.core.document import Document, Replacement, Segment, TranslatedSegment
from docdecoder.languages.registry import load_analyzer
from docdecoder.pipeline.passage import split_segments


def passage_of(*segments):
    return split_segments([Document("1", segments)], load_analyzer("en"), load_analyzer("fr"))[0]


def test_a_units_replacements_are_placed_in_its_segments_draft():
    passage = passage_of(
        Segment("She came. She is ready.", draft="Elle est venue. Il est prêt."), Segment("Yes.")
    )
    edit = Replacement(0, 2, "Elle"), Replacement(7, 11, "prête")
    units = [
        TranslatedSegment("Elle est venue.", replacements=()),
        TranslatedSegment("Elle est prête.", replacements=edit),
        TranslatedSegment("Oui.", replacements=()),
    ]
    drafted, fresh = passage.join(units, "fr")
    assert drafted.text == "Elle est venue. Elle est prête."
    assert drafted.replacements == ((16, 18, "Elle"), (23, 27, "prête"))
    assert fresh.replacements is None
