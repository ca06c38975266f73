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
