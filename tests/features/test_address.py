import pytest

from docdecoder import DocdecoderError, Translator
from docdecoder.core import downloads
from docdecoder.core.errors import ModelError
from docdecoder.languages.registry import can_conjugate

LETTER = "Hi Sam, thanks for your message. Can you come? Call me when you have a minute."
DRIFTING = (
    "Salut Sam, merci pour ton message. Peux-tu venir ? Appelez-moi quand vous avez une minute."
)
SCENE = "ANNA: Are you ready?\nBEN: Yes. Do you have the key?\nANNA: You have it.\n"
SCENE_FR = "ANNA: Êtes-vous prêt ?\nBEN: Oui. As-tu la clé ?\nANNA: Vous l'avez.\n"


@pytest.fixture(scope="module")
def french():
    return Translator("fr")


def test_drift_is_mended_and_explained(french):
    result = french.translate(LETTER, draft=DRIFTING)
    assert result.text.endswith("Appelle-moi quand tu as une minute.")
    (finding,) = result.findings
    assert (finding.feature, finding.status) == ("address", "made")
    assert finding.reason.startswith('The text says "ton" to Sam elsewhere')


def test_keep_leaves_drift(french):
    assert french.translate(LETTER, draft=DRIFTING, formality="keep").text == DRIFTING


def test_a_rejected_edit_is_not_made(french):
    (finding,) = french.check(LETTER, draft=DRIFTING)
    assert (
        french.translate(LETTER, draft=DRIFTING, decisions={finding.id: "reject"}).text == DRIFTING
    )


def test_a_plural_is_no_drift(french):
    text = "Hi Sam, thanks for your message. Can you come? You are all welcome."
    draft = "Salut Sam, merci pour ton message. Peux-tu venir ? Vous êtes tous les bienvenus."
    assert french.translate(text, draft=draft).text == draft


def test_pairs_may_differ(french):
    assert french.translate(SCENE, format="lines", draft=SCENE_FR).text == SCENE_FR


def test_a_pair_is_set_by_itself(french):
    result = french.translate(SCENE, format="lines", draft=SCENE_FR, formality="Ben>Anna=formal")
    assert result.text == SCENE_FR.replace("As-tu", "Avez-vous")
    assert not result.warnings


def test_a_pair_overrides_the_rest(french):
    settings = ["formal", "Anna>Ben=informal"]
    result = french.translate(SCENE, format="lines", draft=SCENE_FR, formality=settings)
    assert result.text == "ANNA: Es-tu prêt ?\nBEN: Oui. Avez-vous la clé ?\nANNA: Tu l'as.\n"


def test_a_reason_names_the_pair_and_quotes_their_words(french):
    text = SCENE + "ANNA: Where is your bag?\nBEN: Here.\nANNA: Are you sure?\n"
    draft = SCENE_FR + "ANNA: Où est ton sac ?\nBEN: Ici.\nANNA: Vous êtes sûr ?\n"
    (finding,) = french.check(text, format="lines", draft=draft)
    assert finding.reason.startswith('ANNA says "Êtes-vous" to BEN elsewhere')


def test_the_strings_of_an_interface_share_one_reader(french):
    strings = [(f"You have {n} notes.", f"Tu as {n} notes.") for n in range(2, 30)]
    strings += [("Error: you can try again.", "Erreur : tu peux réessayer.")]
    strings += [("Note: are you sure?", "Remarque : êtes-vous sûr ?")]
    catalogue = "".join(f'msgid "{one}"\nmsgstr "{other}"\n\n' for one, other in strings)
    assert "es-tu sûr" in french.translate(catalogue, format="po").text


TALK = [
    ("You are late.", "Tu es en retard."),
    ("You know why.", "Tu sais pourquoi."),
    ("You never call.", "Tu n'appelles jamais."),
    ("You have my number.", "Vous avez mon numéro."),
    ("You are right.", "Tu as raison."),
    ("You look tired.", "Tu as mauvaise mine."),
]


@pytest.mark.parametrize(("pause", "fourth"), [(0, "Tu as mon"), (9, "Vous avez mon")])
def test_a_lone_subtitle_follows_its_scene_unless_pauses_set_it_apart(french, pause, fourth):
    starts = [2 * at + pause * ((at > 2) + (at > 3)) for at in range(len(TALK))]
    cue = "{0}\n00:00:{1:02},000 --> 00:00:{1:02},900\n{2}\n\n"
    text, draft = (
        "".join(cue.format(at + 1, starts[at], line[side]) for at, line in enumerate(TALK))
        for side in (0, 1)
    )
    result = french.translate(text, format="srt", draft=draft)
    assert result.text == draft.replace("Vous avez mon", fourth)


def test_unlabelled_talk_in_which_two_registers_alternate_is_left_alone(french):
    lines = [TALK[3 if at % 2 else at % 3] for at in range(8)]
    cue = "{0}\n00:00:{0:02},000 --> 00:00:{0:02},900\n{1}\n\n"
    text, draft = (
        "".join(cue.format(at, line[side]) for at, line in enumerate(lines, 1)) for side in (0, 1)
    )
    assert french.translate(text, format="srt", draft=draft).text == draft


def test_a_newcomers_first_line_need_not_be_said_to_the_last_speaker(french):
    talk = [("KAYA", *TALK[3]), ("RENNER", *TALK[3])] * 3
    talk += [("JONAS", *TALK[5]), ("KAYA", "I slept badly.", "J'ai mal dormi.")]
    text, draft = ("".join(f"{one[0]}: {one[side]}\n" for one in talk) for side in (1, 2))
    assert french.translate(text, format="lines", draft=draft).text == draft


@pytest.mark.parametrize("setting", ["polite", "Anna=formal", ">Ben=formal", ["formal", "keep"]])
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(DocdecoderError, match="formality"):
        Translator("fr", formality=setting)


def test_without_verb_tables_drift_stays_with_a_warning(french, monkeypatch, caplog):
    def fail():
        raise ModelError("cannot download the verb tables")

    monkeypatch.setattr(downloads, "fetch_conjugations", fail)
    can_conjugate.cache_clear()
    try:
        assert french.translate(LETTER, draft=DRIFTING).text == DRIFTING
    finally:
        can_conjugate.cache_clear()
    assert "no verb will be changed" in caplog.text
