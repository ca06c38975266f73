import base64

from tests.formats.word import docx, run, shown

REQUEST = {
    "text": "I bought a table. It is green.",
    "draft": "Compré una mesa. Es verde. ",
    "to": "es",
}
FRENCH = REQUEST | {"draft": "J'ai acheté une table. Il est vert.", "to": "fr"}


def test_check_decide_and_mend(http):
    (finding,) = http.post("/api/v1/check", json=FRENCH).json()["findings"]
    assert (finding["proposal"], finding["evidence"]) == ("Elle … verte", 1)
    assert http.post("/api/v1/mend", json=FRENCH).json()["text"].endswith("Elle est verte.")
    decided = FRENCH | {"decisions": {finding["id"]: "reject"}}
    assert http.post("/api/v1/mend", json=decided).json()["text"] == FRENCH["draft"]


def test_a_word_document_is_translated_in_base64(http):
    text = base64.b64encode(docx(run("I am tired."))).decode()
    body = {"text": text, "to": "fr", "format": "docx", "genders": {"I": "female"}}
    reply = http.post("/api/v1/translate", json=body).json()
    assert shown(base64.b64decode(reply["text"])) == "Je suis fatiguée."


def test_a_language_without_a_model_is_served_for_drafts(http):
    assert http.post("/api/v1/mend", json=REQUEST).json()["text"] == REQUEST["draft"]
    reply = http.post("/api/v1/translate", json={"text": "Yes.", "to": "es"})
    assert reply.status_code == 400 and "can mend a draft" in reply.json()["error"]


def test_faults_are_named(http):
    for changed, message in [
        ({"genders": {"I": None}}, "genders.I"),
        ({"glossary": "/etc/terms.csv"}, "glossary"),
        ({"format": "doc"}, "did you mean 'docx'"),
        ({"draft": "Un.\n\nDeux.\n\nTrois."}, "draft: has 3 paragraphs"),
    ]:
        reply = http.post("/api/v1/mend", json=FRENCH | changed)
        assert reply.status_code == 400 and message in reply.json()["error"]


def test_the_routes_are_described(http):
    assert "/api/v1/mend" in http.get("/openapi.json").json()["paths"]
    page = http.get("/docs").text
    assert "POST /v2/translate" in page and "track_changes" in page and "//" not in page
