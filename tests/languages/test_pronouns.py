"""Reading and changing pronouns, in model-written sentences under the real parsers."""

import pytest

from docdecoder.core.document import apply_replacements
from docdecoder.languages.registry import load_morphology

GENDERS = ("Masc", "Fem", "Neut")


@pytest.mark.parametrize(
    ("language", "row"),
    [
        ("fr", "*Il est très vieux et vert. | *Elle est très vieille et verte."),
        ("fr", "*Ils ont été vendus hier. | *Elles ont été vendues hier."),
        ("fr", "*Ils sont tous prêts. | *Elles sont toutes prêtes."),
        ("fr", "*Ils sont tous fatigués. | *Elles sont toutes fatiguées."),
        ("es", "*Ellos están todos listos. | *Ellas están todas listas."),
        ("fr", "*Il a cassé la vitre. | *Elle a cassé la vitre."),
        ("fr", "*Il peut être réparé. | *Elle peut être réparée."),
        ("fr", "*Il est tombé et s'est cassé. | *Elle est tombée et s'est cassée."),
        ("fr", "*Il est le plus grand. | *Elle est la plus grande."),
        ("fr", "A-t-*il été livré ? | A-t-*elle été livrée ?"),
        ("fr", "Est-*il généreux ? | Est-*elle généreuse ?"),
        ("fr", "Je *le vois. | Je *la vois."),
        ("fr", "Je *le trouve beau. | Je *la trouve belle."),
        ("fr", "Je *l'ai vendu hier. | Je *l'ai vendue hier."),
        ("fr", "Nous *les avons pris. | Nous *les avons prises."),
        ("fr", "Prends-*le ! | Prends-*la !"),
        ("fr", "Je viens avec *eux. | Je viens avec *elles."),
        ("fr", "je crois qu' *il est neuf . | je crois qu' *elle est neuve ."),
        ("de", "*Er ist im Keller. | *Sie ist im Keller. | *Es ist im Keller."),
        ("de", "Ich habe *ihn verkauft. | Ich habe *sie verkauft. | Ich habe *es verkauft."),
        ("de", "Anna kauft *ihn morgen. | Anna kauft *sie morgen. | Anna kauft *es morgen."),
        ("de", "Wir spielen mit *ihm. | Wir spielen mit *ihr. | Wir spielen mit *ihm."),
        ("es", "*Lo compré ayer. | *La compré ayer."),
        ("es", "Quiero *venderlo. | Quiero *venderla."),
        ("es", "*Vacíelo. | *Vacíela."),
        ("es", "*Ciérrenlos ahora. | *Ciérrenlas ahora."),
        ("es", "*Límpialo bien. | *Límpiala bien."),
        ("es", "*Ponlo aquí. | *Ponla aquí."),
        ("es", "*Devuélveselo. | *Devuélvesela."),
        ("es", "Uno de *ellos está roto. | Una de *ellas está rota."),
        ("es", "Vendí muchos de *ellos. | Vendí muchas de *ellas."),
        ("fr", "L'un d'entre *eux est cassé. | L'une d'entre *elles est cassée."),
        ("fr", "J'ai vu certains d'entre *eux. | J'ai vu certaines d'entre *elles."),
        ("es", "*Ellos son nuevos. | *Ellas son nuevas."),
        ("es", "*Está roto y sucio. | *Está rota y sucia."),
        ("es", "Fueron *vendidos ayer. | Fueron *vendidas ayer."),
        ("es", "*Lo he comprado. | *La he comprado."),
    ],
)
def test_a_pronoun_takes_each_gender_with_what_agrees(parse_marked, language, row):
    morphology = load_morphology(language)
    versions = dict(zip(GENDERS, row.split(" | "), strict=False))
    for own, marked in versions.items():
        sentence, index = parse_marked(language, marked)
        reading = morphology.read(sentence, index)
        assert own in (reading.gender, reading.also)
        for gender, expected in versions.items():
            edit = morphology.regender_pronoun(sentence, index, gender)
            assert apply_replacements(sentence.text, edit) == expected.replace("*", "")


@pytest.mark.parametrize(
    ("marked", "feminine"),
    [
        ("*C'est vert.", "Elle est verte."),
        ("*Ce n'était pas très cher.", "Elle n'était pas très chère."),
        ("Je crois que *c'est rouge et lourd.", "Je crois qu'elle est rouge et lourde."),
    ],
)
def test_ce_before_an_adjective_gives_way_only_to_a_feminine(parse_marked, marked, feminine):
    morphology = load_morphology("fr")
    sentence, index = parse_marked("fr", marked)
    edit = morphology.regender_pronoun(sentence, index, "Fem")
    assert apply_replacements(sentence.text, edit) == feminine
    assert morphology.read(sentence, index).allows("Masc")


@pytest.mark.parametrize(
    ("marked", "is_subject", "expected"),
    [
        ("Zeig *es ihr!", False, "Zeig ihn ihr!"),
        (
            "Sie nahm den Ring und warf *es in den See.",
            False,
            "Sie nahm den Ring und warf ihn in den See.",
        ),
        ("Das sieht *es nicht.", True, "Das sieht er nicht."),
    ],
)
def test_the_english_settles_a_german_case(parse_marked, marked, is_subject, expected):
    sentence, index = parse_marked("de", marked)
    edit = load_morphology("de").regender_pronoun(sentence, index, "Masc", is_subject=is_subject)
    assert apply_replacements(sentence.text, edit) == expected


@pytest.mark.parametrize("marked", ["*Carlos vino.", "*Ángela vino.", "Fue un *escándalo."])
def test_a_word_that_ends_like_an_attached_pronoun_is_none(parse_marked, marked):
    assert load_morphology("es").regender_pronoun(*parse_marked("es", marked), "Fem") is None


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("fr", "*Il pleut."),
        ("fr", "*Il y a un problème."),
        ("fr", "*Il faut partir."),
        ("fr", "*Il s'agit de nous."),
        ("fr", "*Il fait froid."),
        ("fr", "*Il fait 26 degrés."),
        ("fr", "*Il se fait tard."),
        ("fr", "*Il était déjà tard."),
        ("fr", "*Il commence à faire sombre."),
        ("de", "Mein Herr, wollt *ihr es?"),
        ("de", "Ich weiß nicht, wo *ihr arbeitet."),
        ("fr", "*Il est important de dormir."),
        ("fr", "*Il semble que tout va bien."),
        ("fr", "*C'est une table."),
        ("fr", "*C'est vrai."),
        ("fr", "*C'est gentil de venir."),
        ("fr", "*C'est beau, la vie."),
        ("fr", "La bière, *c'est amer."),
        ("fr", "*Cela marche."),
        ("fr", "Je *le sais."),
        ("de", "*Es regnet."),
        ("de", "*Es gibt ein Problem."),
        ("de", "*Es ist wichtig, dass du kommst."),
        ("de", "*Es ist schwer, das zu sagen."),
        ("de", "*Das ist gut."),
        ("de", "Kommen *Sie morgen?"),
        ("es", "*Es necesario que vengas."),
        ("es", "No *lo sé."),
        ("es", "Todos *lo hacen."),
        ("fr", "Nous allons *le faire."),
    ],
)
def test_a_pronoun_that_refers_to_nothing_is_left_alone(parse_marked, language, marked):
    morphology = load_morphology(language)
    sentence, index = parse_marked(language, marked)
    assert morphology.read(sentence, index).gender is None
    assert morphology.regender_pronoun(sentence, index, "Fem") is None


@pytest.mark.parametrize(
    ("language", "marked", "number"),
    [
        ("fr", "Je *l'aime.", "Sing"),
        ("fr", "Je *les vois.", "Plur"),
        ("fr", "Je *lui parle.", None),
        ("de", "*Sie sind neu.", "Plur"),
        ("de", "Ich weiß, dass *sie kommen.", "Plur"),
    ],
)
def test_a_form_that_serves_both_genders_shows_none(parse_marked, language, marked, number):
    reading = load_morphology(language).read(*parse_marked(language, marked))
    assert (reading.gender, reading.number) == (None, number)
