"""Model-written sentences in both registers."""

from functools import cache

import pytest

from docdecoder import Translator
from docdecoder.languages.es.stress import attach
from docdecoder.languages.inflection.conjugation import IMPERATIVE, VerbForm
from docdecoder.languages.registry import load_morphology

SENTENCES = """
fr|Have you seen your sister?|Avez-vous vu votre sœur ?|As-tu vu ta sœur ?
fr|I love you and your school.|Je vous aime, vous et votre école.|Je t'aime, toi et ton école.
fr|Remember that.|Souvenez-vous-en.|Souviens-t'en.
fr|Sit down.|Asseyez-vous.|Assieds-toi.
fr|Go ahead.|Allez-y.|Vas-y.
fr|Don't worry.|Ne vous inquiétez pas.|Ne t'inquiète pas.
fr|You have to get used to it.|Vous devez vous y habituer.|Tu dois t'y habituer.
fr|You can turn into a bird.|Vous pouvez vous changer en oiseau.|Tu peux te changer en oiseau.
fr|I want you to come.|Je veux que vous veniez.|Je veux que tu viennes.
fr|You were coming.|Vous veniez.|Tu venais.
fr|YOU WILL SEE.|VOUS VERREZ.|TU VERRAS.
fr|She doesn't like you going out.|Elle n'aime pas trop que vous sortiez.|Elle n'aime pas trop que tu sortes.
fr|Whether you stay or not.|Que vous restiez ou non.|Que tu restes ou non.
fr|I knew that you were leaving.|Je savais que vous partiez.|Je savais que tu partais.
fr|The man you talk to.|L'homme à qui vous parlez.|L'homme à qui tu parles.
de|Thank you for coming.|Danke, dass Sie gekommen sind.|Danke, dass du gekommen bist.
de|Treat him well.|Behandeln Sie ihn gut.|Behandle ihn gut.
de|Let me help you.|Lassen Sie mich Ihnen helfen.|Lass mich dir helfen.
de|Won't help you.|Sie wird Ihnen nicht helfen.|Sie wird dir nicht helfen.
de|Note: you are late.|Hinweis: Sie sind spät dran.|Hinweis: Du bist spät dran.
de|Do you know your way?|Wissen Sie Ihren Weg?|Weißt du deinen Weg?
de|Give me your key.|Geben Sie mir Ihren Schlüssel.|Gib mir deinen Schlüssel.
de|Sit down, please.|Setzen Sie sich bitte.|Setz dich bitte.
de|I help you when you read.|Ich helfe Ihnen, wenn Sie lesen.|Ich helfe dir, wenn du liest.
de|Can you imagine that?|Können Sie sich das vorstellen?|Kannst du dir das vorstellen?
de|Are you all there?|Sind Sie alle da?|Seid ihr alle da?
es|Have you seen your sister?|¿Ha visto a su hermana?|¿Has visto a tu hermana?
es|Sit down, please.|Siéntese, por favor.|Siéntate, por favor.
es|Don't worry.|No se preocupe.|No te preocupes.
es|Tell me the truth.|Dígame la verdad.|Dime la verdad.
es|Do you like coffee?|¿Le gusta el café?|¿Te gusta el café?
es|I will go with you.|Iré con usted.|Iré contigo.
es|Note: Press the button.|Nota: Pulse el botón.|Nota: Pulsa el botón.
es|Why did you give him the key?|¿Por qué le dio la llave?|¿Por qué le diste la llave?
es|Don't you dare.|No se atreva.|No te atrevas.
es|Would you mind sitting down?|¿Le importaría sentarse?|¿Te importaría sentarte?
es|Let me give you a hand.|Déjeme darle una mano.|Déjame darte una mano.
es|I know you.|Lo conozco.|Te conozco.
es|I see you tired.|La veo cansada.|Te veo cansada.
es|I wrote you a letter.|Le escribí una carta.|Te escribí una carta.
es|Did you tell him?|¿Se lo dijo?|¿Se lo dijiste?
es|What part of Peru are you from?|¿De qué parte de Perú es?|¿De qué parte de Perú eres?
es|How do you spell your name?|¿Cómo se escribe su nombre?|¿Cómo se escribe tu nombre?
es|Keep calm, please.|Mantenga la calma, por favor.|Mantén la calma, por favor.
""".strip().splitlines()

NOBODY = """
fr|She missed her appointment.|Elle a manqué son rendez-vous.
fr|I like the tone of this letter.|J'aime le ton de cette lettre.
de|They have sold their house.|Sie haben ihr Haus verkauft.
de|Her dog is old.|Ihr Hund ist alt.
de|Sorry.|Tut mir leid.
de|I left because I felt ill.|Ich ging, weil mir schlecht war.
es|You have to try hard.|Uno tiene que esforzarse.
es|Do you like it?|¿Os gusta?
es|You aren't allowed to smoke.|No está permitido fumar.
es|The tiles fell.|Las tejas cayeron.
es|She has sold her house.|Ha vendido su casa.
es|The apples are red.|Las manzanas son rojas.
""".strip().splitlines()


translator = cache(Translator)


@pytest.mark.parametrize("row", SENTENCES)
def test_each_register_becomes_the_other(row):
    language, english, formal, informal = row.split("|")
    translate = translator(language).translate
    for draft in (formal, informal):
        assert translate(english, draft=draft, formality="formal").text == formal
        assert translate(english, draft=draft, formality="informal").text == informal


def test_a_spanish_direct_object_has_the_listeners_gender():
    translate = Translator("es", formality="formal").translate
    assert (
        translate("I know you, madam.", draft="Te conozco, señora.").text == "La conozco, señora."
    )


@pytest.mark.parametrize(
    ("source", "draft", "formal"),
    [
        ("Do you have your ticket?", "¿Tenés tu boleto?", None),
        ("You are your own boss.", "Sos tu propio jefe.", None),
        ("Look at your shoes.", "Mirá tus zapatos.", None),
        ("Your mum speaks English.", "Tu mamá habla inglés.", "Su mamá habla inglés."),
    ],
)
def test_a_sentence_with_a_verb_of_vos_is_left_whole(source, draft, formal):
    result = Translator("es", formality="formal").translate(source, draft=draft)
    assert result.text == (formal or draft)


def test_a_sentence_with_an_unknown_verb_stays_whole_and_is_reported():
    draft = "Tu as ton vélo, et tu zorgues."
    result = Translator("fr", formality="formal").translate(
        "You have your bike, and you zorg.", draft=draft
    )
    assert result.text == draft
    assert "could not be made formal" in result.warnings[0]
    assert [one.status for one in result.findings] == ["suggested"]


@pytest.mark.parametrize("row", NOBODY)
@pytest.mark.parametrize("register", ["formal", "informal"])
def test_words_that_only_look_like_address_stay(row, register):
    language, english, draft = row.split("|")
    assert translator(language).translate(english, draft=draft, formality=register).text == draft


@pytest.mark.parametrize(
    ("verb", "clitics", "written"),
    [
        ("di", ["me"], "dime"),
        ("di", ["me", "lo"], "dímelo"),
        ("diga", ["me"], "dígame"),
        ("mantén", ["te"], "mantente"),
        ("oír", ["te"], "oírte"),
        ("hablando", ["le"], "hablándole"),
    ],
)
def test_a_spanish_verb_keeps_its_stress(verb, clitics, written):
    assert attach(verb, clitics) == written


@pytest.mark.parametrize(
    ("verb", "form"),
    [
        (VerbForm("haber", "present", 2), "ha"),
        (VerbForm("pasar", "subjunctive", 1), "pases"),
        (VerbForm("componer", IMPERATIVE, 0), "compón"),
        (VerbForm("poner", IMPERATIVE, 0), "pon"),
        (VerbForm("salir", IMPERATIVE, 0), "sal"),
    ],
)
def test_the_spanish_tables_faults_are_mended(verb, form):
    verbs = load_morphology("es").lexicon.verbs
    assert verbs.conjugate(verb) == form
    assert verb in verbs.analyses(form)
