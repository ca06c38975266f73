"""Putting a term in the place of a noun, in model-written sentences under the real parsers."""

import pytest

from docdecoder.core.document import apply_replacements
from docdecoder.languages.registry import load_morphology

# Each row is "sentence | term | result".
ROWS = {
    "fr": """
Le *dispositif est petit. | appareil | L'appareil est petit.
Je vais à la *tour. | tour de guet | Je vais à la tour de guet.
Cet *appareil est neuf. | dispositif | Ce dispositif est neuf.
Ce *dispositif est neuf. | appareil | Cet appareil est neuf.
L’*appareil a été vendu. | machine | La machine a été vendue.
Le prix de l'*appareil monte. | dispositif | Le prix du dispositif monte.
Le prix du *dispositif monte. | unité | Le prix de l'unité monte.
Je pense à la *machine. | moteur | Je pense au moteur.
Ma *voiture est verte. | automobile | Mon automobile est verte.
Un nouveau *dispositif arrive. | appareil | Un nouvel appareil arrive.
Il n'y a pas d'*appareil. | machine | Il n'y a pas de machine.
Les *appareils sont chers. | carte graphique | Les cartes graphiques sont chères.
Ces *outils sont utiles. | base de données | Ces bases de données sont utiles.
Les *revues sont lues. | journal | Les journaux sont lus.
Le *filet de neurones apprend. | réseau de neurones | Le réseau de neurones apprend.
La *boîte dans laquelle je dors est grande. | carton | Le carton dans lequel je dors est grand.
La *bordure est verte. | haie | La haie est verte.
*Dispositifs et prix | appareil | Appareils et prix
le prix du *dispositif monte . | appareil | le prix de l' appareil monte .
""",
    "de": """
Das *Gerät ist klein. | Maschine | Die Maschine ist klein.
Ich kaufe ein neues *Gerät. | Apparat | Ich kaufe einen neuen Apparat.
Der Preis der *Maschine steigt. | Gerät | Der Preis des Geräts steigt.
Wir arbeiten mit den *Maschinen. | Gerät | Wir arbeiten mit den Geräten.
Der Fehler liegt im *Gerät. | Maschine | Der Fehler liegt in der Maschine.
Das *Gerät, das ich kaufte, ist kaputt. | Apparat | Der Apparat, den ich kaufte, ist kaputt.
Wir reden von der *Software. | neuronales Netz | Wir reden vom neuronalen Netz.
Die *Gebäude sind alt. | Haus | Die Häuser sind alt.
Wir kennen die *Lage. | Stand der Technik | Wir kennen den Stand der Technik.
""",
    "es": """
El *aparato es pequeño. | máquina | La máquina es pequeña.
El precio de la *máquina sube. | aparato | El precio del aparato sube.
La *bebida está fría. | agua | El agua está fría.
El *agua está fría. | bebida | La bebida está fría.
Los *aparatos son caros. | red neuronal | Las redes neuronales son caras.
Estos *temas son nuevos. | canción | Estas canciones son nuevas.
Es la primera *máquina. | aparato | Es el primer aparato.
""",
}


@pytest.mark.parametrize(
    ("language", "marked", "term", "expected"),
    [
        (language, *row.split(" | "))
        for language in ROWS
        for row in ROWS[language].strip().split("\n")
    ],
)
def test_a_term_is_inflected_and_agreed_with(parse_marked, language, marked, term, expected):
    sentence, index = parse_marked(language, marked)
    edit = load_morphology(language).replace_noun(sentence, index, term)
    assert apply_replacements(sentence.text, edit) == expected


@pytest.mark.parametrize(
    ("language", "marked", "term", "number", "expected"),
    [
        ("de", "*Tropfschale entnehmen", "Wanne", None, "Wanne entnehmen"),
        ("de", "*Filter reinigen", "Sieb", "Sing", "Sieb reinigen"),
        ("de", "*Filter reinigen", "Sieb", "Plur", "Siebe reinigen"),
        ("de", "Wir reinigen die *Filter.", "Sieb", "Sing", "Wir reinigen die Siebe."),
        ("de", "Wir reinigen den *Filter.", "Sieb", "Plur", "Wir reinigen das Sieb."),
        ("fr", "Liste de *prix", "tarif", "Plur", "Liste de tarifs"),
        ("fr", "Les *prix montent.", "tarif", "Sing", "Les tarifs montent."),
    ],
)
def test_the_english_number_decides_only_where_the_phrase_is_silent(
    parse_marked, language, marked, term, number, expected
):
    sentence, index = parse_marked(language, marked)
    edit = load_morphology(language).replace_noun(sentence, index, term, number=number)
    assert apply_replacements(sentence.text, edit) == expected


@pytest.mark.parametrize(
    ("language", "marked", "term"),
    [
        ("fr", "Nous *mangeons ici.", "repas"),
        ("fr", "La *table est là.", " "),
        ("fr", "Le *renseignement est faux.", "données"),
        ("de", "Die *Information ist falsch.", "Daten"),
    ],
)
def test_a_term_that_cannot_fit_is_refused(parse_marked, language, marked, term):
    assert load_morphology(language).replace_noun(*parse_marked(language, marked), term) is None
