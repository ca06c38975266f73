import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docdecoder.core.document import GivenGender
from docdecoder.core.errors import InputError
from docdecoder.formats.side.genders import EVERY_DOCUMENT, read_genders
from docdecoder.formats.side.glossary import read_glossary
from docdecoder.formats.side.tables import read_table, write_csv


@pytest.mark.parametrize(
    "text",
    [
        'lamp,lampe\n"nut, big","écrou, gros"\n',
        "lamp;lampe\nnut,\u00a0big;écrou, gros\n;\n",
        "\ufeffsep=;\r\nlamp;lampe\r\nnut, big;écrou, gros",
        'Source term\tTarget term\tNote\nlamp\tlampe\t"odd\nnut, big\técrou, gros\n',
        "My terms;;\n\n;Français;Deutsch;en-GB\n1;lampe;Lampe;lamp\n2;écrou, "
        "gros;Mutter;nut, big\n",
        "# a note\n1|lamp | lampe\n2|nut, big|e\u0301crou, gros\n3|lamp|feu\n4|bolt|\n",
    ],
)
def test_glossaries_as_spreadsheets_save_them(save, text):
    entries = read_glossary(save(text, "terms.csv"), "fr")
    assert [entry[:2] for entry in entries] == [("lamp", "lampe"), ("nut, big", "écrou, gros")]


def test_skipped_entries_are_reported(save, caplog):
    entries = read_glossary(save("lamp,lampe\nlamp,feu\nbolt,\n", "terms.csv"), "fr")
    assert entries == [("lamp", "lampe", 1)]
    assert ":2: 'lamp' is already 'lampe'" in caplog.text
    assert ":3: 'bolt' has no counterpart" in caplog.text


@pytest.mark.parametrize(
    ("root", "entry", "language", "group"),
    [("martif", "termEntry", "langSet", "tig"), ("tbx", "conceptEntry", "langSec", "termSec")],
)
def test_tbx_gives_the_preferred_term(save, root, entry, language, group):
    def term(text, status):
        return (
            f"<{group}><term>{text}</term><termNote "
            f'type="administrativeStatus">{status}</termNote></{group}>'
        )

    english = term("lamp", "") + term("light", "")
    french = (
        term("fanal", "deprecatedTerm-admn-sts") + term("feu", "") + term("lampe", "preferredTerm")
    )
    path = save(
        f'<{root}><{entry}>\n<{language} xml:lang="en-US">{english}</{language}>'
        f'<{language} xml:lang="FR">{french}</{language}></{entry}></{root}>',
        "terms.tbx",
    )
    assert read_glossary(path, "fr") == [
        ("lamp", "lampe", 2),
        ("light", "lampe", 2),
    ]
    with pytest.raises(InputError, match="no terms in 'de'; it has en, fr"):
        read_glossary(path, "de")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("English,German\nlamp,Lampe\n", "no column for 'fr'"),
        ("lamp\nnut\n", "expected two columns"),
        ('lamp,lampe\n"nut,écrou\nbolt,boulon\n', ":2: a quoted cell is not closed"),
    ],
)
def test_bad_glossaries_are_refused(save, text, message):
    with pytest.raises(InputError, match=message):
        read_glossary(save(text, "terms.csv"), "fr")


@pytest.mark.parametrize(
    "text",
    [
        "1\tAna Li\tfemale\n2\t3\tI\tmale\n",
        "1,,Ana\u00a0Li,F\n2.0,3.0,I,M\n1,,Ana Li,female\n",
        "Cast\nGender;Name;Doc_ID;Segment;Note\nFemale;Ana Li;1;;x\nmale;I;2;3\n",
    ],
)
def test_genders(save, text):
    assert read_genders(save(text)) == {
        "1": [GivenGender("Ana Li", "female")],
        "2": [GivenGender("I", "male", 2)],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,Ana,femal", "did you mean 'female'"),
        ("1,0,Ana,female", "not a whole number from 1"),
        ("1,Ana,female\n1,ana,male", ":2: 'ana' is female on line 1"),
        ("1,,female", "the name is missing"),
    ],
)
def test_bad_gender_tables_are_refused(save, text, message):
    with pytest.raises(InputError, match=message):
        read_genders(save(text))


@pytest.mark.parametrize(
    "text",
    [
        "Zoé,female",
        "name,gender\nZoé,female",
        "Cast list, act 1\nCharacter,Pronouns\nZoé,she/her",
    ],
)
def test_genders_without_documents_hold_for_all(save, text):
    assert read_genders(save(text)) == {EVERY_DOCUMENT: [GivenGender("Zoé", "female")]}


@pytest.mark.parametrize(
    "header",
    ["Notes;Anglais;Définition;Français", "id;Term [en-US];Description [fr-FR];Term [fr-FR]"],
)
def test_a_glossary_s_columns_are_found_by_language(save, header):
    entries = read_glossary(save(f"{header}\n7;machine;un engin;appareil\n"), "fr")
    assert [entry[:2] for entry in entries] == [("machine", "appareil")]


def test_ambiguous_glossary_columns_are_named(save):
    with pytest.raises(InputError, match=r"fr-FR.*fr-CA"):
        read_glossary(save("en,fr-FR,fr-CA\nemail,e-mail,courriel\n"), "fr")


def test_tbx_pairs_full_forms_and_passes_over_deprecated_ones(save):
    text = """<martif><termEntry><langSet xml:lang="en"><tig><term>disk</term></tig></langSet>
    <langSet xml:lang="fr"><tig><term>DD</term><termNote type="termType">abbreviation</termNote>
    </tig><tig><term>galette</term><descrip type="Status">deprecated</descrip></tig>
    <tig><term>disque</term></tig></langSet></termEntry></martif>"""
    assert read_glossary(save(text, "terms.tbx"), "fr")[0][:2] == ("disk", "disque")


@given(st.lists(st.text("=+-@'\", ;\tab\né", min_size=1).map("{}z".format), min_size=2, max_size=4))
def test_written_cells_are_no_formulas_and_read_back(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    header = ["heading"] * len(cells)
    with path.open("wb") as out:
        write_csv(out, [header, cells])
    _, written = csv.reader(io.StringIO(path.read_text("utf-8-sig")))
    assert not any(cell.lstrip(" ").startswith(tuple("=+-@\t")) for cell in written)
    assert read_table(path)[1].cells == tuple(cell.strip() for cell in cells)


@pytest.mark.parametrize(
    "cell",
    ["#N/A", "#REF!", "#¡VALOR!", "#NV", "Err:502", "=VLOOKUP(A2)", "TBD", "[tbc]", "TODO", "n/a",
     "???", "-", "0", "to be translated", "bureau (deprecated)"],
)  # fmt: skip
def test_a_glossary_s_errors_and_placeholders_are_no_terms(save, cell):
    entries = read_glossary(save(f"office,{cell}\nall,todo\nTBD,TBD\nsharp,#\n", "terms.csv"), "es")
    assert [entry.source for entry in entries] == ["all", "TBD", "sharp"]


@pytest.mark.parametrize(
    "text",
    [
        "en,fr,Status\nlamp,feu,Deprecated\nlamp,lampe,preferred\n",
        "en,fr,Forbidden\nlamp,feu,TRUE\nlamp,lampe,FALSE\n",
        "en,fr,Forbidden\nlamp,lampe,feu\n",
        "lamp,feu,do not use\nlamp,lampe,not the forbidden one\n",
        "en,fr,status,de,status\nlamp,feu,forbidden,Lampe,\nlamp,lampe,,Feuer,forbidden\n",
    ],
)
def test_rows_that_are_marked_as_forbidden_are_left_out(save, text):
    assert [entry[:2] for entry in read_glossary(save(text, "terms.csv"), "fr")] == [
        ("lamp", "lampe")
    ]


@pytest.mark.parametrize(
    ("concept", "term", "is_kept"),
    [
        ('<descrip type="conceptStatus">obsolete</descrip>', "", False),
        ("", '<termNote type="forbidden">true</termNote>', False),
        ("", '<termNote type="forbidden">false</termNote>', True),
        ("", '<termNote type="status">NOT_RECOMMENDED</termNote>', False),
        ('<descrip type="definition">a forbidden light</descrip>', "", True),
    ],
)
def test_tbx_passes_over_what_is_forbidden_at_any_level(save, concept, term, is_kept):
    text = f"""<martif><termEntry>{concept}<langSet xml:lang="en"><tig><term>lamp</term></tig>
    </langSet><langSet xml:lang="fr"><tig><term>feu</term>{term}</tig></langSet></termEntry></martif>"""
    assert len(read_glossary(save(text, "terms.tbx"), "fr")) == is_kept
