"""Model-written drafts whose quotation marks, names, terms or repeated segments differ."""

import json

import pytest

from docdecoder import Translator
from docdecoder.analysis.words import plain_sentence
from docdecoder.core.project import Character, Project, Quotes, Term
from docdecoder.features.registry import document_feature_names
from docdecoder.pipeline.project.writing import project_text
from docdecoder.seeds.names import name_spans
from docdecoder.seeds.source import Source


def mend(feature, language, english, draft, format="lines", **options):
    """With one feature alone. "|" parts lines, and "~" is a no-break space."""
    weights = {name: 0 for name in document_feature_names() if name != feature}
    translator = Translator(language, weights=weights, judge=None, **options)
    english, draft = (
        text and text.replace("|", "\n").replace("~", "\xa0") for text in (english, draft)
    )
    result = translator.translate(english, draft=draft, format=format)
    own = [one for one in result.findings if one.feature == feature]
    return result.text.strip().replace("\n", "|").replace("\xa0", "~"), own


THREE = 'He said "yes".|She said "no".|I said "maybe".'
TWO_SENTENCES = '"The shop is closed.|Come back next week," she said.'


@pytest.mark.parametrize(
    ("language", "english", "draft", "wanted"),
    [
        ("de", 'He said "yes".', 'Er sagte „ja".', "Er sagte „ja“."),
        ("de", THREE, 'Er sagte „ja“.|Sie sagte "nein".|Ich sagte “vielleicht”.', "Er sagte „ja“.|Sie sagte „nein“.|Ich sagte „vielleicht“."),
        ("de", THREE, "Er sagte »ja«.|Sie sagte 'nein'.|Ich sagte »vielleicht«.", "Er sagte »ja«.|Sie sagte »nein«.|Ich sagte »vielleicht«."),
        ("de", THREE, 'Er sagte "ja".|Sie sagte „nein".|Ich sagte "vielleicht".', 'Er sagte "ja".|Sie sagte "nein".|Ich sagte "vielleicht".'),
        ("fr", THREE, 'Il a dit « oui ».|Elle a dit "non".|J\'ai dit « peut-être».', "Il a dit « oui ».|Elle a dit « non ».|J'ai dit « peut-être »."),
        ("de", """He said: "Write 'no' here." """, "Er sagte: „Schreib „nein“ hierher.“", "Er sagte: „Schreib ‚nein‘ hierher.“"),
        ("de", TWO_SENTENCES, "„Der Laden ist zu.|Kommen Sie nächste Woche wieder, sagte sie.", "„Der Laden ist zu.|Kommen Sie nächste Woche wieder“, sagte sie."),
        ("es", 'He called it "a disaster" yesterday.', "Lo llamó un desastre» ayer.", "Lo llamó «un desastre» ayer."),
        ("de", 'Police called it a "tragic accident" on Monday.', "Die Polizei hat es am Montag als „tragischen Unfall bezeichnet.", "Die Polizei hat es am Montag als „tragischen Unfall“ bezeichnet."),
        ("de", """"He shouted: 'Run!'" she said.""", "„Er rief: ‚Lauft!‘, sagte sie.", "„Er rief: ‚Lauft!‘“, sagte sie."),
        ("fr", """"I think 'yes' is short," he said.""", "«~Je pense que “oui est court~», a-t-il dit.", "«~Je pense que “oui” est court~», a-t-il dit."),
    ],
)  # fmt: skip
def test_quotation_marks_are_mended(language, english, draft, wanted):
    assert mend("quotes", language, english.strip(), draft)[0] == wanted


@pytest.mark.parametrize(
    ("language", "english", "draft"),
    [
        ("de", '"A 24" screen," said Klaus.', '„Ein Bildschirm mit 24" Diagonale“, sagte Klaus\' Frau.'),
        ("de", 'Press "Go" or run print("hi") with id="a".', 'Drücke „Los“ oder starte print("hi") mit id="a".'),
        ("de", '"How is it?" he asked in the \'90s.', "„Wie geht's, hast du 'ne Idee?“, fragte er in den '90ern."),
        ("de", 'Files such as ".git" or "/" are hidden.', "Dateien wie ».git« oder »/« sind verborgen."),
        ("fr", '"No," she said. She smiled. "I am only curious. Go on."', "«~Non, dit-elle. Elle sourit. Je suis seulement curieuse. Continuez.~»"),
        ("es", '"It rains.|"It snows too."', "«Llueve.|»También nieva»."),
        ("fr", '"It rains.|"It snows too."', "«~Il pleut.|«~Il neige aussi.~»"),
        ("fr", TWO_SENTENCES, "«~Le magasin est fermé.~»|«~Revenez la semaine prochaine~», dit-elle."),
    ],
)  # fmt: skip
def test_right_marks_apostrophes_inches_and_code_are_no_finding(language, english, draft):
    assert mend("quotes", language, english, draft) == (draft, [])


def test_a_stray_closing_mark_opens_no_quotation_twice():
    draft = "„Niemand wusste es.“ Es ist lange her.“"
    assert mend("quotes", "de", '"Nobody knew it. It is long ago."', draft)[0] == draft


def test_a_space_on_the_wrong_side_of_a_mark_adds_no_marks():
    draft = '"La belleza "combina dos historias.'
    assert mend("quotes", "es", '"The Beauty" joins two stories.', draft)[0] == draft


def test_a_guillemet_stays_inside_its_link():
    english, draft = (f'<p>{verb} <a href="x">"Ulysses"</a>.</p>' for verb in ("Read", "Lisez"))
    text, _ = mend("quotes", "fr", english, draft, format="html", quotes="french")
    assert text == '<p>Lisez <a href="x">«~Ulysses~»</a>.</p>'


def test_our_own_translation_gets_its_closing_mark_even_if_marks_are_kept():
    english = '"The shop is closed," the woman said. "My husband is ill. Try again next week."'
    text, _ = mend("quotes", "fr", english, None, quotes="keep", model="google-t5/t5-small")
    assert text.count("«") == text.count("»") == 2


def test_straight_marks_throughout_are_one_suggestion_that_passes_the_check(cli, write):
    write("en.txt", THREE.replace("|", "\n\n"))
    write("de.txt", 'Er sagte "ja".\n\nSie sagte "nein".\n\nIch sagte "vielleicht".')
    run = cli("check", "en.txt", "--to", "de", "--draft", "de.txt", "--json")
    findings = json.loads(run.out)["findings"]
    assert run.code == 0
    assert [one["status"] for one in findings] == ["suggested"] * 3
    assert len({one["group"] for one in findings}) == 1


@pytest.mark.parametrize(
    ("quotes", "wanted"),
    [("keep", "Er sagte: „Sag 'ja'\"."), ("german-guillemets", "Er sagte: »Sag ›ja‹«.")],
)
def test_the_user_chooses_the_marks(quotes, wanted):
    english, draft = "He said: \"Say 'yes'\".", "Er sagte: „Sag 'ja'\"."
    assert mend("quotes", "de", english, draft, quotes=quotes)[0] == wanted


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Rose and Hunter live here. Hunter repairs bicycles.", ["Rose", "Hunter", "Hunter"]),
        ("Swiftly is a calendar. You can share Swiftly with us.", ["Swiftly", "Swiftly"]),
        ("Clearly he is right. Clearly it works.", []),
        ("The Tenant pays. If so, Tenant shall leave Germany on Monday.", []),
        ("Will you come? I asked Will Smith, and Will agreed.", ["Will", "Smith", "Will"]),
    ],
)
def test_names_are_told_by_all_their_uses(parse, text, names):
    sentences = parse(text)
    pairs = zip(sentences, name_spans(sentences), strict=True)
    assert [one.text[start:end] for one, spans in pairs for start, end in spans] == names


def test_an_option_is_copied():
    source = Source(plain_sentence("Use --dry-run or -n -- a well-known trick."))
    assert [source.text[start:end] for start, end in source.verbatim] == ["--dry-run", "-n"]


HUNTER = "Rose and Hunter live here.|Then Hunter left.|I gave the key to Hunter."


@pytest.mark.parametrize(
    ("language", "draft", "wanted"),
    [
        ("de", "Rose und Hunter wohnen hier.|Dann ging Hanter.|Ich gab Hunter den Schlüssel.", "Dann ging Hunter."),
        ("es", "Rose y Hunter viven aquí.|Luego Hunter se fue.|Le di la llave al cazador.", "Le di la llave a Hunter."),
        ("fr", "Rose et Hunter vivent ici.|Puis il est parti.|J'ai donné la clé à Hunter.", "Puis il est parti."),
    ],
)  # fmt: skip
def test_a_name_follows_the_english_and_its_other_places(language, draft, wanted):
    assert wanted in mend("names", language, HUNTER, draft)[0].split("|")


def test_what_a_project_has_found_is_evidence(tmp_path):
    project = tmp_path / "book.toml"
    found = Project(
        "de", (Character("Anna Quill", found="ch1"),), quotes=Quotes("german-guillemets", "ch1")
    )
    project.write_text(project_text(found), encoding="utf-8")
    english, draft = 'Then Quill said "yes".', "Dann sagte Quil „ja“."
    assert mend("names", "de", english, draft, project=project)[0] == "Dann sagte Quill „ja“."
    assert mend("quotes", "de", english, draft, project=project)[0] == "Dann sagte Quil »ja«."


BLACK_WATER = Project("fr", terms=(Term("Black Water", "Black Water", "ch1"),))
COMMITTEE = Project("fr", terms=(Term("Committee", "comité", "ch1"),))
BAKER = Project("fr", (Character("Ian Baker", None, ("Singer Ian Baker",), "ch1"),))


@pytest.mark.parametrize(
    ("feature", "found", "english", "draft", "is_reported"),
    [
        ("names", BLACK_WATER, "We sailed on the Black Sea.", "Nous avons navigué sur la mer Noire.", False),
        ("names", BLACK_WATER, "We sell Black Water here.", "Nous vendons Black Eau ici.", True),
        ("names", BAKER, "Singer Ian Baker Dies", "Mort du chanteur Ian Baker", False),
        ("names", BAKER, "Then Baker left.", "Puis Boulanger est parti.", True),
        ("precedents", COMMITTEE, "We wrote to the committee.", "Nous avons écrit à la commission.", False),
        ("precedents", COMMITTEE, "We wrote to the Committee.", "Nous avons écrit à la commission.", True),
    ],
)  # fmt: skip
def test_a_projects_name_is_no_precedent_for_an_ordinary_word(
    feature, found, english, draft, is_reported, tmp_path
):
    project = tmp_path / "book.toml"
    project.write_text(project_text(found), encoding="utf-8")
    assert bool(mend(feature, "fr", english, draft, project=project)[1]) == is_reported


def test_a_listed_person_may_have_a_translated_name(tmp_path):
    project = tmp_path / "book.toml"
    project.write_text(project_text(Project("fr", (Character("Herod"),))), encoding="utf-8")
    english, draft = "We saw Herod.|Then Herod left.", "On a vu Hérode.|Puis Hérode est parti."
    assert mend("names", "fr", english, draft, project=project) == (draft, [])


def test_a_translators_own_spelling_is_only_suggested():
    english = "We met Sergey Petrov.|Then Sergey left.|Nobody saw Sergey again."
    draft = "Wir trafen Sergej Petrov.|Dann ging Sergey.|Niemand sah Sergej wieder."
    text, (finding,) = mend("names", "de", english, draft)
    assert (text, finding.words, finding.proposal) == (draft, "Sergey", "Sergej")


@pytest.mark.parametrize(
    ("english", "draft", "words"),
    [
        ("Save changes|Help|Save changes", "Änderungen speichern|Hilfe|Änderungen sichern", ["sichern"]),
        ("Open|Help|Open", "Öffnen|Hilfe|Geöffnet", []),
        ("Thank you.|Help|Thank you.", "Danke.|Hilfe|Vielen Dank.", []),
        ("Open the file|Close the file", "Datei öffnen|Datei öffnen", ["Datei öffnen"]),
        ("Begin the work|Start the work", "Die Arbeit beginnen|Die Arbeit beginnen", []),
    ],
)  # fmt: skip
def test_segments_are_compared(english, draft, words):
    text, findings = mend("repeats", "de", english, draft)
    assert (text, [one.words for one in findings]) == (draft, words)


def catalogue(singular, plural):
    english = 'msgid "%d file deleted"\nmsgid_plural "%d files deleted"'
    return f'{english}\nmsgstr[0] "{singular}"\nmsgstr[1] "{plural}"\n'


def test_plural_forms_have_one_noun():
    text = catalogue("%d dossier supprimé", "%d fichiers supprimés")
    (finding,) = mend("repeats", "fr", text, None, format="po")[1]
    assert (finding.status, finding.proposal) == ("suggested", "fichier")


def strings(*pairs):
    entries = (f'msgctxt "{n}"\nmsgid "{a}"\nmsgstr "{b}"\n' for n, (a, b) in enumerate(pairs))
    return "\n".join(entries)


@pytest.mark.parametrize(
    ("feature", "pairs", "found"),
    [
        ("repeats", [("Save changes", "Änderungen speichern"), ("Save Changes:", "Änderungen sichern:")], [("sichern", "speichern")]),
        ("repeats", [("Open", "Öffnen"), ("Open", "Geöffnet")], []),
        ("repeats", [("Open the file", "Datei öffnen"), ("Close the file", "Datei öffnen")], [("Datei öffnen", None)]),
        ("names", [("Ask Thornquist", "Thornquist fragen"), ("Call Thornquist", "Tornqvist anrufen"), ("Write to Thornquist", "An Thornquist schreiben")], [("Tornqvist", "Thornquist")]),
        ("variants", [("Open the dashboard", "Das Dashboard öffnen"), ("The dashboard is empty", "Das Dashboard ist leer"), ("Share the dashboard", "Das Armaturenbrett teilen")], [("Armaturenbrett", "Dashboard")]),
        ("quotes", [("Delete “{a}”", "»{a}« löschen"), ("Open “{a}”", "„{a}“ öffnen"), ("Hide “.git”", "».git« verbergen"), ("Not “/”", "Nicht »/«")], [("„ … “", "» … «")]),
    ],
)  # fmt: skip
def test_a_catalogues_strings_are_compared(feature, pairs, found):
    findings = mend(feature, "de", strings(*pairs), None, format="po")[1]
    assert [(one.words, one.proposal) for one in findings] == found


def test_one_decision_has_one_group_across_strings():
    text = strings(("Open “{a}”", '\\"{a}\\" öffnen'), ("Close “{a}”", '\\"{a}\\" schließen'))
    first, second = mend("quotes", "de", text, None, format="po")[1]
    assert (first.group, first.advisory) == (second.group, True)


def test_a_sentence_left_in_english_is_no_evidence():
    english = "We went to Strasbourg.|It rained in Strasbourg.|Then we left Strasbourg."
    draft = "We went to Strasbourg.|It rained in Strasbourg.|Dann verließen wir Straßburg."
    assert mend("names", "de", english, draft) == (draft, [])


@pytest.mark.parametrize(
    ("language", "singular", "plural", "code"),
    [
        ("de", "Eine Datei gelöscht", "%d Dateien gelöscht", 0),
        ("de", "%d Datei gelöscht", "Dateien gelöscht", 3),
        ("fr", "Un fichier supprimé", "%d fichiers supprimés", 3),  # it also stands for 0
    ],
)
def test_only_a_form_for_one_number_may_drop_it(cli, write, language, singular, plural, code):
    assert cli("check", write("a.po", catalogue(singular, plural)), "--to", language).code == code


@pytest.mark.parametrize(
    ("english", "draft", "proposal"),
    [
        (
            "We saw a black hole.|Nothing leaves the black hole.|Stars circle the black hole.",
            "Wir sahen ein Schwarzes Loch.|Nichts verlässt das schwarze Loch.|Sterne umkreisen das Schwarze Loch.",
            "Schwarze Loch",
        ),
        (
            "The lessor owns the van.|The lessee pays the rent.|The lessor repairs it.|The lessee must inform the lessor.",
            "Der Vermieter besitzt den Wagen.|Der Mieter zahlt die Miete.|Der Vermieter repariert ihn.|Der Vermieter muss den Vermieter informieren.",
            "Mieter",
        ),
        (
            "We used a food questionnaire (FFQ).|The FFQ is short.|Parents filled in the FFQ.",
            "Wir nutzten einen Fragebogen (FFQ).|Der FFQ ist kurz.|Eltern füllten den EFB aus.",
            "FFQ",
        ),
        (
            "Open the dashboard.|The dashboard shows sales.|You can share the dashboard.",
            "Öffnen Sie das Dashboard.|Das Dashboard zeigt Umsätze.|Sie können das Armaturenbrett teilen.",
            "Dashboard",
        ),
        (
            'This is the house (the "Premises").|You may enter the Premises.|Do not sell the Premises.',
            "Dies ist das Haus (das „Mietobjekt“).|Sie dürfen das Mietobjekt betreten.|Verkaufen Sie das Grundstück nicht.",
            "Mietobjekt",
        ),
        (
            "Read the service agreement.|The service agreement ends in May.|We signed the service agreement.",
            "Lesen Sie den Servicevertrag.|Der Servicevertrag endet im Mai.|Wir unterschrieben den Wartungsvertrag.",
            "Servicevertrag",
        ),
        ("I see a problem.|The problem is old.", "Ich sehe ein Problem.|Die Frage ist alt.", None),
    ],
)  # fmt: skip
def test_a_terms_variant_is_suggested(english, draft, proposal):
    text, findings = mend("variants", "de", english, draft)
    assert (text, [one.proposal for one in findings]) == (draft, [proposal] if proposal else [])


@pytest.mark.parametrize(
    ("english", "draft", "found"),
    [
        ("Open the workspace.|Each workspace has an owner.|Delete a workspace.", "Abra el espacio de trabajo.|Cada workspace tiene un propietario.|Elimine un espacio de trabajo.", [("workspace", "espacio de trabajo")]),
        ("The WHO met.|The WHO wrote a report.|Critics attacked the WHO.", "La OMS se reunió.|La OMS escribió un informe.|Los críticos atacaron a la WHO.", [("WHO", "OMS")]),
        ("The employer pays the employee.|The employee works.|The employer may dismiss the employee.", "El empleador paga al empleado.|El empleado trabaja.|El empleado puede despedir al empleado.", [("empleado", "empleador")]),
        # With no majority, both places are shown, and one of them has the edit.
        ("The WHO met.|Critics attacked the WHO.", "La OMS se reunió.|Los críticos atacaron a la WHO.", [("OMS", None), ("WHO", "OMS")]),
    ],
)  # fmt: skip
def test_a_variant_is_one_group_with_its_whole_words(english, draft, found):
    findings = mend("variants", "es", english, draft)[1]
    assert [(one.words, one.proposal) for one in findings] == found
    assert len({one.group for one in findings}) == 1
