import pytest

from docdecoder.core.document import glossary_entries
from docdecoder.pipeline.glossaries import load_glossary


@pytest.mark.parametrize(
    ("language", "terms"),
    [
        ("fr", {"office": "bureau"}),
        ("fr", {"chair": "chaise", "coin": "pièce", "Acme": "Acme"}),
        ("de", {"invoice": "Rechnung", "hard disk": "Festplatte", "gift": "Geschenk"}),
        ("es", {"network": "red", "customer": "cliente"}),
    ],
)
@pytest.mark.parametrize("is_reversed", [False, True])
def test_reversed_columns_are_told_and_turned_round(save, caplog, language, terms, is_reversed):
    rows = (",".join(pair[::-1] if is_reversed else pair) for pair in terms.items())
    entries = load_glossary(save("\n".join(rows), "terms.csv"), language)
    assert {entry.source: entry.target for entry in entries} == terms
    assert ("columns are reversed" in caplog.text) == is_reversed


def test_terms_that_a_program_gives_lose_their_placeholders_too():
    entries = load_glossary(glossary_entries({"office": "#N/A", "lamp": "lampe"}), "fr")
    assert [entry.source for entry in entries] == ["lamp"]
