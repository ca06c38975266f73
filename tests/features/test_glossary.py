"""Model-written drafts that lack a term."""

import pytest

from docdecoder import Translator

ROWS = """
fr|use|employer|We used the files.|Nous utilisions les fichiers.|Nous employions les fichiers.
fr|delete|effacer|I delete it.|Je supprime cela.|J'efface cela.
fr|delete|effacer|The page was deleted.|La page a été supprimée.|La page a été effacée.
fr|fast|vif|The cars are fast.|Les voitures sont rapides.|Les voitures sont vives.
es|use|utilizar|Use the list.|Use la lista.|Utilice la lista.
es|use|utilizar|You can use it.|Puede usarlo.|Puede utilizarlo.
es|delete|suprimir|They deleted the page.|Borraron la página.|Suprimieron la página.
es|wrong|erróneo|These are wrong answers.|Son respuestas incorrectas.|Son respuestas erróneas.
es|sorting|orden|Use filters or sorting.|Use filtros o clasificación.|Use filtros u orden.
es|credit card|tarjeta bancaria|We take credit cards.|Aceptamos tarjetas de crédito.|Aceptamos tarjetas bancarias.
de|create|anlegen|He creates a file.|Er erstellt eine Datei.|Er legt eine Datei an.
de|create|anlegen|He has created a file.|Er hat eine Datei erstellt.|Er hat eine Datei angelegt.
de|create|anlegen|He tries to create a file.|Er versucht, eine Datei zu erstellen.|Er versucht, eine Datei anzulegen.
de|start|beginnen|He starts the work.|Er fängt die Arbeit an.|Er beginnt die Arbeit.
de|important|wesentlich|It is an important step.|Es ist ein wichtiger Schritt.|Es ist ein wesentlicher Schritt.
de|collection|Sammlung|I see the art collection.|Ich sehe den Kunstbestand.|Ich sehe die Kunstsammlung.
de|order|Auftrag|Enter the order number.|Geben Sie die Bestellnummer ein.|Geben Sie die Auftragsnummer ein.
de|space|Space|I need the space data.|Ich brauche die Raumdaten.|Ich brauche die Space-Daten.
de|document type|Dokumentenart|Change the document types.|Ändern Sie die Dokumentarten.|Ändern Sie die Dokumentenarten.
es|router|router|Restart the routers.|Reinicie los enrutadores.|Reinicie los routers.
es|sales team|equipo comercial|Sales Team ID|Identificador del equipo de ventas|Identificador del equipo comercial
de|requirement|Anforderung|The requirements are new.|Die Requirements sind neu.|Die Anforderungen sind neu.
de|work package|Work-Package|I need a work package.|Ich brauche ein Arbeitspaket.|Ich brauche ein Work-Package.
es|water tank|depósito de agua|Fill the water tank.|Llene el recipiente de agua.|Llene el depósito de agua.
de|lessee|Mieter|The lessee pays.|Der Vermieter zahlt.|Der Mieter zahlt.
de|Gull Island|die Möweninsel|Morgan left Gull Island.|Morgan verließ Gull Island.|Morgan verließ die Möweninsel.
de|Smart Sync|Smart Sync|Turn on Smart Sync to save space.|Aktivieren Sie die intelligente Synchronisierung, um Platz zu sparen.|Aktivieren Sie Smart Sync, um Platz zu sparen.
es|Hunter|Hunter|I gave the key to Hunter.|Le di la llave al cazador.|Le di la llave a Hunter.
fr|Gull Island|île aux Mouettes|Morgan left Gull Island.|Morgan a quitté l'île des Goélands.|Morgan a quitté l'île aux Mouettes.
fr|Gull Island|île aux Mouettes|Gull Island is small.|Gull Island est petite.|L'île aux Mouettes est petite.
fr|Crow Hill|mont des Corbeaux|She walked to Crow Hill.|Elle est allée à Crow Hill.|Elle est allée au mont des Corbeaux.
fr|Baggins|Sacquet|Nobody trusted Baggins.|Personne ne faisait confiance à Baggins.|Personne ne faisait confiance à Sacquet.
""".strip().splitlines()


@pytest.mark.parametrize("row", ROWS)
def test_a_term_is_put_in_and_inflected(row):
    language, source, target, english, draft, wanted = row.split("|")
    translator = Translator(language, glossary={source: target}, confidence=0)
    for given in (draft, wanted):
        result = translator.translate(english, draft=given)
        assert (result.text, result.warnings) == (wanted, ())


@pytest.mark.parametrize(
    ("entry", "english", "draft"),
    [
        ({"table": "Tabelle"}, "Open the Remote Table Monitor.", "Öffnen Sie den Remote Table Monitor."),
        ({"cancel": "zurücknehmen"}, "Choose Cancel Dispatch.", "Wählen Sie „Versand abbrechen“."),
    ],
)  # fmt: skip
def test_a_label_is_not_torn_apart(entry, english, draft):
    assert Translator("de", glossary=entry).translate(english, draft=draft).text == draft


def test_an_entry_for_a_verb_leaves_the_noun():
    result = Translator("es", glossary={"use": "utilizar"}).translate(
        "It is ready for use.", draft="Está listo para su uso."
    )
    assert (result.changes, result.findings) == ((), ())


def test_a_term_with_no_place_is_a_finding(cli, write):
    write("terms.csv", "order,Auftrag\n")
    write("in.txt", "Find the purchase order.")
    write("de.txt", "Finden Sie die Bestellung.")
    run = cli("check", "in.txt", "--to", "de", "--draft", "de.txt", "--glossary", "terms.csv")
    assert run.code == 3
    assert 'missing term: "order": The glossary has "Auftrag"' in run.out
