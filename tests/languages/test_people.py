"""Changing a person's gender, in model-written sentences under the real parsers."""

import pytest

from docdecoder.core.document import apply_replacements
from docdecoder.languages.registry import load_morphology

# Each row is "masculine | feminine", and is tried in both directions. "*" marks the mention.
BOTH_WAYS = {
    "fr": """
Voici le *directeur du site, fondateur et président. | Voici la *directrice du site, fondatrice et présidente.
Voici l'*avocat d'un acteur et chanteur. | Voici l'*avocate d'un acteur et chanteur.
Voici le *directeur et un vendeur. | Voici la *directrice et un vendeur.
Le *boulanger a ouvert le magasin. | La *boulangère a ouvert le magasin.
Le *directeur est en retard. | La *directrice est en retard.
*Je suis moi aussi attendu. | *Je suis moi aussi attendue.
Le *client est en fait content. | La *cliente est en fait contente.
Le *livreur a été payé cher. | La *livreuse a été payée cher.
*Il travaille comme choriste, chantant la nuit. | *Elle travaille comme choriste, chantant la nuit.
Le *client que j'ai réussi à voir est grand. | La *cliente que j'ai réussi à voir est grande.
Le nouveau *directeur est arrivé hier. | La nouvelle *directrice est arrivée hier.
J'ai parlé au *chanteur italien. | J'ai parlé à la *chanteuse italienne.
Le *héros est mort. | L'*héroïne est morte.
Voici la maison du *héros. | Voici la maison de l'*héroïne.
Cet *enfant est heureux. | Cette *enfant est heureuse.
Voici le sac du *vendeur. | Voici le sac de la *vendeuse.
Cet *étudiant est sérieux et très actif. | Cette *étudiante est sérieuse et très active.
Un vieil *ami est venu. | Une vieille *amie est venue.
Mon *ami est content. | Mon *amie est contente.
Mon *voisin semble heureux. | Ma *voisine semble heureuse.
L’*infirmier s’est assis. | L’*infirmière s’est assise.
Le *journaliste est parti. | La *journaliste est partie.
*Moreau a été élu président deux ans plus tard. | *Moreau a été élue présidente deux ans plus tard.
*J'ai été surpris par la facture. | *J'ai été surprise par la facture.
J'ai été *surpris par la facture. | J'ai été *surprise par la facture.
*Il travaille comme serveur à Lyon. | *Elle travaille comme serveuse à Lyon.
Il est un bon *acteur. | Elle est une bonne *actrice.
Le *pilote, qui était fatigué, est rentré. | La *pilote, qui était fatiguée, est rentrée.
Le *client que j'ai vu est grand. | La *cliente que j'ai vue est grande.
Le *vendeur a remercié le client. | La *vendeuse a remercié le client.
Le vendeur a remercié le *client. | Le vendeur a remercié la *cliente.
Le *chef du projet européen est prêt. | La *cheffe du projet européen est prête.
Tous les *danseurs sont partis. | Toutes les *danseuses sont parties.
Né à Lyon, *il est devenu avocat. | Née à Lyon, *elle est devenue avocate.
*Il s'est cassé la jambe. | *Elle s'est cassé la jambe.
*Il est un exemple pour tous. | *Elle est un exemple pour tous.
*Il est l'un des meilleurs joueurs. | *Elle est l'une des meilleures joueuses.
Le *vice-président est-il prêt ? | La *vice-présidente est-elle prête ?
M. *Martin est satisfait. | Mme *Martin est satisfaite.
*Durand, le directeur, est absent. | *Durand, la directrice, est absente.
Je pars s'*il est prêt. | Je pars si *elle est prête.
Nous parlons de *lui. | Nous parlons d'*elle.
l' *avocat est parti avec le juge . | l' *avocate est partie avec le juge .
Le *créateur est connu. | La *créatrice est connue.
Il parle en tant qu'*étudiant. | Elle parle en tant qu'*étudiante.
Le *blogueur est connu. | La *blogueuse est connue.
Je suis *content et un peu fatigué. | Je suis *contente et un peu fatiguée.
Le *pilote le plus connu arrive demain. | La *pilote la plus connue arrive demain.
Une fois nommé, *il a quitté Lyon. | Une fois nommée, *elle a quitté Lyon.
Après avoir été nommé, *il a quitté Lyon. | Après avoir été nommée, *elle a quitté Lyon.
Étant donné le prix, *il est parti. | Étant donné le prix, *elle est partie.
*Il s'est vu refuser un visa. | *Elle s'est vu refuser un visa.
*Carmel est rentré tard. | *Carmel est rentrée tard.
Le *maire a de nouveau parlé. | La *maire a de nouveau parlé.
L'*homme d'affaires est arrivé. | La *femme d'affaires est arrivée.
""",
    "de": """
Ein republikanischer *Kandidat kam. | Eine republikanische *Kandidatin kam.
*Er spricht mit jedem, den ich kenne. | *Sie spricht mit jedem, den ich kenne.
Der *Pilot faltete die Karte. | Die *Pilotin faltete die Karte.
Der *Koch dankte dem Lehrer. | Die *Köchin dankte dem Lehrer.
Der Koch dankte dem *Lehrer. | Der Koch dankte der *Lehrerin.
Wir sahen den jungen *Arzt. | Wir sahen die junge *Ärztin.
Das ist das Auto des neuen *Lehrers. | Das ist das Auto der neuen *Lehrerin.
Ich gehe zum *Zahnarzt. | Ich gehe zur *Zahnärztin.
Der Brief kam vom *Kunden. | Der Brief kam von der *Kundin.
Ich spreche mit einem *Studenten. | Ich spreche mit einer *Studentin.
Ein *Angestellter hat angerufen. | Eine *Angestellte hat angerufen.
Wir danken dem *Vorsitzenden. | Wir danken der *Vorsitzenden.
Ein *Beamter kam herein. | Eine *Beamtin kam herein.
Es folgte Arbeit als Koch und *Gärtner. | Es folgte Arbeit als Köchin und *Gärtnerin.
Er ist der am häufigsten gelobte *Arzt. | Sie ist die am häufigsten gelobte *Ärztin.
Der *Kaufmann ist müde. | Die *Kauffrau ist müde.
Der *US-Präsident sprach lange. | Die *US-Präsidentin sprach lange.
Der *Fahrer, den ich kenne, wartet. | Die *Fahrerin, die ich kenne, wartet.
Der *Maler, der hier wohnt, ist krank. | Die *Malerin, die hier wohnt, ist krank.
Der *Autor, dessen Buch ich las, ist tot. | Die *Autorin, deren Buch ich las, ist tot.
*Kim ist unser neuer Ingenieur. | *Kim ist unsere neue Ingenieurin.
Alex ist unser *Fahrer. | Alex ist unsere *Fahrerin.
*Ich bin Lehrer. | *Ich bin Lehrerin.
*Er arbeitet als Übersetzer. | *Sie arbeitet als Übersetzerin.
*Er ist Sänger und Schauspieler. | *Sie ist Sängerin und Schauspielerin.
*Er wurde zum Präsidenten gewählt. | *Sie wurde zur Präsidentin gewählt.
*Er ist älter als der Lehrer. | *Sie ist älter als der Lehrer.
*Er ist einer der besten Spieler. | *Sie ist eine der besten Spielerinnen.
Herr *Müller ist Bäcker. | Frau *Müller ist Bäckerin.
Wir sprachen mit den *Lehrern. | Wir sprachen mit den *Lehrerinnen.
Der *Drohnenflottenplaner kommt morgen. | Die *Drohnenflottenplanerin kommt morgen.
Der *CEO kommt morgen. | Die *CEO kommt morgen.
Das ist *seine Tasche. | Das ist *ihre Tasche.
""",
    "es": """
Tras años como *profesor de música, traductor y editor, todo cambió. | Tras años como *profesora de música, traductora y editora, todo cambió.
Tras ser nombrado, *él dejó Lima. | Tras ser nombrada, *ella dejó Lima.
El *exbailarín llegó tarde. | La *exbailarina llegó tarde.
Estoy *contento y un poco cansado. | Estoy *contenta y un poco cansada.
Ruiz fue también *Ministro de Cultura. | Ruiz fue también *Ministra de Cultura.
El *panadero abrió la tienda. | La *panadera abrió la tienda.
El nuevo *director está cansado. | La nueva *directora está cansada.
Hablé con el *profesor alemán. | Hablé con la *profesora alemana.
Le di el libro al *enfermero. | Le di el libro a la *enfermera.
Es el coche del *abogado. | Es el coche de la *abogada.
El *periodista fue despedido. | La *periodista fue despedida.
Es un buen *actor. | Es una buena *actriz.
El primer *ministro llegó. | La primera *ministra llegó.
*Estoy muy cansado. | *Estoy muy cansada.
Estoy muy *cansado. | Estoy muy *cansada.
*Él fue elegido presidente. | *Ella fue elegida presidenta.
El *médico, que estaba enfermo, no vino. | La *médica, que estaba enferma, no vino.
El *pintor con el que hablé es famoso. | La *pintora con la que hablé es famosa.
El *vendedor llamó al cocinero. | La *vendedora llamó al cocinero.
El vendedor llamó al *cocinero. | El vendedor llamó a la *cocinera.
Todos los *profesores están contentos. | Todas las *profesoras están contentas.
El *alumno fue admitido solo para un año. | La *alumna fue admitida solo para un año.
El *alumno está solo en casa. | La *alumna está sola en casa.
Me estoy haciendo *viejo. | Me estoy haciendo *vieja.
No quiero ser *pesado, quiero ayudar. | No quiero ser *pesada, quiero ayudar.
*Él se convirtió en un buen abogado. | *Ella se convirtió en una buena abogada.
El *escritor ha llegado. | La *escritora ha llegado.
*García trabaja como camarero. | *García trabaja como camarera.
El Sr. *López está ocupado. | La Sra. *López está ocupada.
""",
}
PAIRS = [
    (language, *row.split(" | "))
    for language, rows in BOTH_WAYS.items()
    for row in rows.strip().splitlines()
]


@pytest.mark.parametrize(("language", "masculine", "feminine"), PAIRS)
def test_a_change_is_complete_both_ways(parse_marked, language, masculine, feminine):
    morphology = load_morphology(language)
    versions = {"Masc": masculine, "Fem": feminine}
    for own, marked in versions.items():
        sentence, index = parse_marked(language, marked)
        for gender, expected in versions.items():
            edit = morphology.regender_person(sentence, index, gender)
            assert edit is not None
            assert apply_replacements(sentence.text, edit) == expected.replace("*", "")
            assert (edit == ()) == (gender == own)
        assert morphology.read(sentence, index).gender == own


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("fr", "J'appelle les *voisins."),
        ("de", "Ich frage meine *Nachbarn."),
        ("es", "Llamo a los *vecinos."),
    ],
)
def test_a_plural_is_not_taken_for_one_person(parse_marked, language, marked):
    sentence, index = parse_marked(language, marked)
    assert load_morphology(language).regender_person(sentence, index, "Fem", singular=True) is None


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("fr", "Ils parlent du *Brexit."),
        ("fr", "Hier, j'ai croisé *Anya dans la rue."),
        ("es", "Hablan del *Brexit."),
    ],
)
def test_the_words_around_a_name_stay(parse_marked, language, marked):
    assert not load_morphology(language).regender_person(*parse_marked(language, marked), "Fem")


@pytest.mark.parametrize(
    "marked",
    ["Avez-*vous fermé la porte ?", "Oh, as-*tu bien lavé la tasse ?", "Ai-*je oublié un nom ?"],
)
def test_a_participle_does_not_follow_the_inverted_subject_of_avoir(parse_marked, marked):
    assert not load_morphology("fr").regender_person(*parse_marked("fr", marked), "Fem")


def test_a_made_up_feminine_gets_its_umlaut(parse_marked):
    morphology = load_morphology("de")
    sentence, index = parse_marked("de", "Die *Anwaltin lacht.")
    assert morphology.read(sentence, index).gender is None
    edit = morphology.regender_person(sentence, index, "Fem")
    assert apply_replacements(sentence.text, edit) == "Die Anwältin lacht."


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("fr", "La *personne est arrivée."),
        ("fr", "La *victime est blessée."),
        ("fr", "Le *problème est grave."),
        ("de", "Das *Mitglied ist neu."),
        ("de", "Die *Fachkraft kommt."),
        ("de", "Der *Tisch ist neu."),
        ("de", "Der *Oberschenkel schmerzt."),
        ("fr", "Le *Carmel était épuisé."),
        ("es", "La *víctima está herida."),
        ("es", "La *puerta está abierta."),
    ],
)
def test_a_noun_of_fixed_gender_keeps_it(parse_marked, language, marked):
    morphology = load_morphology(language)
    sentence, index = parse_marked(language, marked)
    assert morphology.read(sentence, index).fixed
    assert morphology.regender_person(sentence, index, "Masc") is None
    assert morphology.regender_person(sentence, index, "Fem") is None


@pytest.mark.parametrize(
    ("language", "marked", "gender"),
    [
        ("fr", "Mon *frère était surpris.", "Fem"),
        ("fr", "Mon frère était *surpris.", "Fem"),
        ("fr", "La victime était *blessée.", "Masc"),
        ("fr", "Le camion était *chargé.", "Fem"),
        ("fr", "Elle a perdu *son chapeau.", "Fem"),
        ("fr", "Il a *mangé.", "Fem"),
        ("de", "Mein Bruder ist *Lehrer.", "Fem"),
        ("es", "Mi padre está *cansado.", "Fem"),
    ],
)
def test_a_change_that_would_alter_the_meaning_is_refused(parse_marked, language, marked, gender):
    assert (
        load_morphology(language).regender_person(*parse_marked(language, marked), gender) is None
    )


@pytest.mark.parametrize(
    ("language", "marked", "masculine", "feminine"),
    [
        ("es", "La *desarrollador llegó.", "El desarrollador llegó.", "La desarrolladora llegó."),
        ("es", "Vi al *profesora.", "Vi al profesor.", "Vi a la profesora."),
        ("fr", "La *chanteur est là.", "Le chanteur est là.", "La chanteuse est là."),
        ("de", "Die *Maler ist hier.", "Der Maler ist hier.", "Die Malerin ist hier."),
        ("de", "Ich helfe dem *Malerin.", "Ich helfe dem Maler.", "Ich helfe der Malerin."),
    ],
)
def test_a_clash_has_no_gender_and_is_mended(parse_marked, language, marked, masculine, feminine):
    morphology = load_morphology(language)
    sentence, index = parse_marked(language, marked)
    assert morphology.read(sentence, index).gender is None
    for gender, expected in (("Masc", masculine), ("Fem", feminine)):
        edit = morphology.regender_person(sentence, index, gender)
        assert apply_replacements(sentence.text, edit) == expected


def test_a_noun_that_only_ends_like_a_person_is_a_guess():
    morphology = load_morphology("de")
    assert morphology.read_alone("Oktober").guessed
    assert not morphology.read_alone("Bauarbeiter").guessed


def test_a_bare_adjectival_noun_is_not_taken_for_a_womans_dative(parse_marked):
    sentence, index = parse_marked("de", "Er hätte niemals *Vorsitzender werden dürfen.")
    assert load_morphology("de").read(sentence, index).gender == "Masc"


@pytest.mark.parametrize("noun", ["Fremde", "Verdächtige", "Erwachsene", "Kranke"])
def test_an_adjective_that_stands_for_a_man_takes_no_ending_in(parse_marked, noun):
    sentence, index = parse_marked("de", f"Dort wartet ein *{noun}r.")
    edit = load_morphology("de").regender_person(sentence, index, "Fem")
    assert apply_replacements(sentence.text, edit) == f"Dort wartet eine {noun}."
