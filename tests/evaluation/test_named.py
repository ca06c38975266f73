import pytest

from docdecoder.core.errors import UsageError
from docdecoder.evaluation.suites.registry import load_suite

GENEVAL = "gender/mt-geneval/context/geneval-context-wikiprofessions-2to1-dev.en_fr.en"


@pytest.mark.parametrize(
    ("name", "file", "limit", "documents"),
    [
        ("discomt", "discomt/translation/DiscoMT2015.test.raw.en.xml", None, 12),
        ("winobias", "gender/winomt/en.txt", None, 3168),
        ("geneval", GENEVAL, 50, 50),
        ("bawden", "pronouns/bawden-en-fr/anaphora.json", 8, 8),
    ],
)
def test_suites_yield_documents(shared_data, name, file, limit, documents):
    suite = load_suite(name, shared_data / file, "fr", limit)
    assert len({document.id for document in suite.documents()}) == documents


@pytest.mark.parametrize(
    ("name", "message"), [("contrapro", "is for --to de"), ("winomd", "did you mean 'winomt'")]
)
def test_wrong_names_and_languages(tmp_path, name, message):
    with pytest.raises(UsageError, match=message):
        load_suite(name, tmp_path, "fr")
