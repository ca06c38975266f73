import json

import pytest

from docdecoder.analysis.coref.annotations import read_annotations
from docdecoder.analysis.coref.chains import match_tokens
from docdecoder.analysis.coref.corenlp import read_corenlp
from docdecoder.analysis.parsers.conllu import read_conllu
from docdecoder.analysis.syntax import Sentence, Word, WordRef
from docdecoder.core.errors import InputError
from docdecoder.languages.registry import load_analyzer

CONLLU = """\
# newdoc id = kitchen
# text = The cook left.
1 The the DET _ _ 2 det _ Entity=(e1-person-2
2 cook cook NOUN _ Number=Sing 3 nsubj _ Entity=e1)
3 left leave VERB _ _ 0 root _ SpaceAfter=No
4 . . PUNCT _ _ 3 punct _ _

# speaker = Kim
1-2 She's _ _ _ _ _ _ _ _
1 She she PRON _ _ 3 nsubj _ Entity=(e1-person-1)
2 's be AUX _ _ 3 cop _ _
3 ill ill ADJ _ _ 0 root _ _
3.1 ill ill ADJ _ _ _ _ 3:conj _

# newdoc
1-2 du _ _ _ _ _ _ _ _
1 de de ADP _ _ 3 case _ _
2 le le DET _ Gender=Masc 3 det _ _
3 pain pain NOUN _ _ 0 root _ _
"""
TOKENS = [["The", "cook", "-LRB-", "ill", "-RRB-", "left"], ["She", "can", "not", "come"]]
CORENLP_JSON = json.dumps(
    {
        "sentences": [{"tokens": [{"word": word} for word in words]} for words in TOKENS],
        "corefs": {"1": [{"sentNum": 1, "headIndex": 2}, {"sentNum": 2, "headIndex": 1}]},
    }
)
CORENLP_XML = "<root><document><sentences>{}</sentences>{}</document></root>".format(
    "".join(
        f"<sentence><tokens>{''.join(f'<token><word>{w}</word></token>' for w in words)}"
        "</tokens></sentence>"
        for words in TOKENS
    ),
    "<coreference><coreference><mention><sentence>1</sentence><head>2</head></mention>"
    "<mention><sentence>2</sentence><head>1</head></mention></coreference></coreference>",
)


@pytest.fixture
def save(tmp_path):
    def save(content):
        if not content.startswith(("<", "{")):
            lines = content.splitlines()
            content = "\n".join(x if x.startswith("#") else x.replace(" ", "\t") for x in lines)
        (tmp_path / "file").write_text(content, encoding="utf-8")
        return tmp_path / "file"

    return save


def test_conllu_gives_documents_speakers_and_chains(save):
    english, french = read_conllu(save(CONLLU))
    assert (english.id, english.speakers) == ("kitchen", [None, "Kim"])
    assert [sentence.text for sentence in english.sentences] == ["The cook left.", "She's ill"]
    assert english.chains == [(WordRef(0, 1), WordRef(1, 0))]
    assert french.chains is None
    assert french.sentences[0].words[0] == Word(
        "du", 0, 2, "de", "ADP", {"Gender": "Masc"}, 1, "case"
    )


def test_a_stored_parse_is_laid_over_the_input(save):
    annotations = read_annotations(save(CONLLU))[0]
    analyzer = annotations.analyzer(fallback=None)
    (sentences,) = analyzer.split([" The  cook left .  She's ill"])
    assert [sentence.text for sentence in sentences] == ["The  cook left .", "She's ill"]
    assert [(word.start, word.head) for word in sentences[0].words] == [
        (0, 1),
        (5, 2),
        (10, -1),
        (15, 2),
    ]
    joined = analyzer.parse(["The cook left. She's ill"])
    assert [word.head for word in joined[0].words] == [1, 2, -1, 2, 6, 6, 2]
    assert annotations.chains(joined) == [(WordRef(0, 1), WordRef(0, 4))]
    with pytest.raises(InputError, match="no parse of 'The coo'"):
        analyzer.parse(["The coo"])


@pytest.mark.parametrize("content", [CORENLP_JSON, CORENLP_XML], ids=["json", "xml"])
def test_corenlp_chains_land_on_our_words(save, content):
    (annotations,) = read_annotations(save(content))
    analyzer = load_analyzer("en")
    sentences = analyzer.parse(["The cook (ill) left She cannot come"])
    assert annotations.chains(sentences) == [(WordRef(0, 1), WordRef(0, 6))]
    with pytest.raises(InputError, match="not those of the input"):
        annotations.chains(analyzer.parse(["Another text altogether."]))


def test_long_texts_stay_in_step():
    forms = [f"w{number % 700}" for number in range(2500)]
    ours = [Sentence("", tuple(Word(form, 0, 0) for form in forms))]
    theirs = [*forms[:900], "extra", *forms[900:]]
    expected = [WordRef(0, index) for index in range(2500)]
    assert match_tokens(theirs, ours) == [*expected[:900], None, *expected[900:]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("# text = a\n1 a a X", ":2: expected 10 columns"),
        ("1 a a X _ _ 5 dep _ _", ":1: .*head of 'a'"),
        ("1 a a X _ _ 2 dep _ _\n2 b b X _ _ 1 dep _ _", "cycle"),
        ("2 a a X _ _ 0 root _ _", "not numbered"),
        ("x a a X _ _ 0 root _ _", "bad sentence"),
        ('{"sentences": []}', "coref annotator"),
        ('{"sentences": 3}', "wrong type"),
        ('{"sentences": [', ":1: not JSON"),
        (CORENLP_JSON.replace('"headIndex": 2', '"headIndex": 9'), "has no token 9"),
        (CORENLP_XML.replace("<head>2", "<head>x"), "needs numbers"),
        ("<html/>", "not CoreNLP's XML"),
    ],
)
def test_bad_files_are_refused(save, content, message):
    with pytest.raises(InputError, match=message):
        read_annotations(save(content))


def test_real_corenlp_output(shared_data):
    from_xml = read_corenlp(shared_data / "formats/corenlp/nlp.txt.xml.gz")
    assert sum(bool(chain) for chain in from_xml.chains) == 36
    tokens, chains = read_corenlp(shared_data / "formats/corenlp/coref.json")
    assert "She" in {tokens[mention] for chain in chains for mention in chain}
