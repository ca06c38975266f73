import pytest
from libretranslatepy import LibreTranslateAPI


def test_its_client(url):
    client = LibreTranslateAPI(url)
    assert client.translate("I bought a table. It is green.", "en", "fr").endswith(
        "Elle est verte."
    )
    assert client.languages()[0] == {"code": "en", "name": "English", "targets": ["fr", "de"]}
    for code, text in (("en", "The house is near the sea."), ("de", "Das Haus liegt am Meer.")):
        assert client.detect(text)[0]["language"] == code


def test_lists_html_and_fields_in_the_query(http):
    body = {"q": ["<b>Yes</b>", "No"], "source": "auto", "target": "fr", "format": "html"}
    reply = http.post("/translate", json=body | {"alternatives": 2}).json()
    assert reply["translatedText"] == ["<b>Oui</b>", "Non"]
    assert reply["detectedLanguage"] == [{"language": "en", "confidence": 100}] * 2
    assert reply["alternatives"] == [[], []]
    assert http.post("/translate?q=Yes&source=en&target=fr").json() == {"translatedText": "Oui"}
    refused = http.post("/translate", data={"q": "Yes", "source": "en"})
    assert (refused.status_code, refused.json()) == (400, {"error": "'target' is missing"})


@pytest.mark.parametrize(
    ("text", "translation"),
    [
        ("I bought a table.<br />It is green.", "J'ai acheté une table.<br />Elle est verte."),
        ("I bought a table<br />for the kitchen.", "J'ai acheté une table<br />pour la cuisine."),
        (
            "- Yes<br />- No<br /><br />♪\nYes & no<br />",
            "- Oui<br />- Non<br /><br />♪\nOui & non<br />",
        ),
        ("The [X4X]red[X10X] car.", "La voiture [X4X]rouge[X10X]."),
        ('The <a href="/a b">red</a> car.', 'La voiture <a href="/a b">rouge</a>.'),
        ("<i>Yes.<br />No.</i><br /><b></b>", "<i>Oui.<br />Non.</i><br /><b></b>"),
        ("You have [X9X] new messages.", "Vous avez [X9X] nouveaux messages."),
    ],
)
def test_the_markup_of_subtitle_edit_and_weblate(http, text, translation):
    reply = http.post("/translate", json={"q": text, "source": "en", "target": "fr"})
    assert reply.json() == {"translatedText": translation}


def test_a_file(http):
    cue = "1\n00:00:01,000 --> 00:00:02,000\n{}\n"
    files = {"file": ("../../é.srt", cue.format("Yes.").encode("utf-16"))}
    reply = http.post("/translate_file", data={"source": "en", "target": "fr"}, files=files)
    fetched = http.get(reply.json()["translatedFileUrl"])
    assert fetched.content.decode("utf-8-sig") == cue.format("Oui.")
    assert fetched.headers["content-disposition"].endswith("''%C3%A9.fr.srt")
    refused = http.post("/translate_file", data={"target": "fr"}, files={"file": ("a.json", b"{}")})
    assert refused.status_code == 400 and ".json files are not supported" in refused.json()["error"]
