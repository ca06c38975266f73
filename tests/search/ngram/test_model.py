import gzip
import math
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from docdecoder.core.errors import InputError, ModelError, UsageError
from docdecoder.search.ngram import model as model_module
from docdecoder.search.ngram.model import load_ngram_model
from docdecoder.search.ngram.query import MAX_MODELS, table_tuple
from tests.search.ngram.arpa_files import WORDS, defined_score, random_ngrams, write_arpa

TINY = """\\data\\
ngram 1=4
ngram 2=2

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-2\t<unk>
-0.5\tété\t-0.25

\\2-grams:
-0.125\t<s> été
-0.75\tété </s>

\\end\\
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCDECODER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def load_text(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "model.arpa"
    path.write_bytes(text.encode(encoding))
    return load_ngram_model(path)


def kenlm_score(oracle, words, start=True, end=True):
    # Summed here, as kenlm's own total is rounded to 32 bits at every word.
    scores = oracle.full_scores(" ".join(words), bos=start, eos=end)
    return math.log(10) * sum(score for score, _, _ in scores)


@pytest.mark.parametrize(
    ("sentence", "log10"),
    [("été", -0.875), ("", -1.5), ("été été", -1.625), ("hiver", -3.5), ("été hiver", -3.375)],
)
def test_worked_examples(tmp_path, sentence, log10):
    assert load_text(tmp_path, TINY).score(sentence.split()) == pytest.approx(log10 * math.log(10))


@pytest.mark.parametrize("order", [1, 2, 3, 6, 9, 12])
def test_any_order_follows_the_definition(tmp_path, order):
    ngrams = random_ngrams(order, order)
    model = load_ngram_model(write_arpa(tmp_path / "model.arpa", ngrams))
    rng = random.Random(order)
    assert model.order == order
    for _ in range(200):
        sentence = [*rng.choice(list(ngrams)), *rng.choices([*WORDS, "new"], k=3)]
        sentence = [word for word in sentence if word not in ("<s>", "</s>")]
        assert model.score(sentence) == pytest.approx(defined_score(ngrams, sentence), abs=1e-4)


@pytest.mark.parametrize("order", [2, 4, 6])
@pytest.mark.parametrize(("start", "end"), [(True, True), (False, True), (False, False)])
def test_random_models_equal_kenlm(tmp_path, order, start, end):
    kenlm = pytest.importorskip("kenlm")
    ngrams = random_ngrams(0, order)
    for ngram in list(ngrams):  # kenlm has room for only a few missing suffixes
        for first in range(len(ngram)):
            for last in range(first + 1, len(ngram) + 1):
                ngrams.setdefault(ngram[first:last], (-1.0, 0.0))
    path = write_arpa(tmp_path / "model.arpa", ngrams)
    model, oracle = load_ngram_model(path), kenlm.Model(str(path))
    rng = random.Random(order)
    for _ in range(100):
        words = rng.choices([*WORDS, "new"], k=rng.randrange(20))
        expected = kenlm_score(oracle, words, start, end)
        assert model.score(words, start=start, end=end) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("docent-workload/lm.arpa.gz", "docs5.ref.fr.txt"),
        ("formats/lm/project.lm.arpa.gz", "docs5.en.txt"),
        ("formats/lm/europarl.probing.bin", "docs5.en.txt"),
        ("formats/lm/europarl.trie.bin", "docs5.en.txt"),
        ("formats/lm/europarl.trie-q8.bin", "docs5.en.txt"),
    ],
)
def test_real_models_equal_kenlm_from_several_threads(shared_data, name, text):
    kenlm = pytest.importorskip("kenlm")
    model, oracle = load_ngram_model(shared_data / name), kenlm.Model(str(shared_data / name))
    lines = (shared_data / "docent-workload" / text).read_text(encoding="utf-8").splitlines()
    sentences = [line.split() for line in lines] + [line.split()[::-1] for line in lines]
    with ThreadPoolExecutor(3) as pool:
        scores = list(pool.map(model.score, sentences))
    assert scores == pytest.approx([kenlm_score(oracle, words) for words in sentences], abs=1e-4)
    assert all((word in model) == (word in oracle) for word in sentences[0])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TINY.replace("\n", "\r\n"), "utf-8-sig"),
        (TINY, "utf-16"),
        (TINY, "cp1252"),
        (TINY.replace("\t", "  ").rstrip(), "utf-8"),
        ("\nmade by hand\n" + TINY.replace("ngram 1=4", "ngram  1=     4"), "utf-8"),
        (TINY.replace("-0.125", "-1.25E-01").replace("-99", "-inf"), "utf-8"),
        (TINY.replace("<unk>", "<UNK>"), "utf-8"),
    ],
)
def test_spellings_of_one_model(tmp_path, text, encoding):
    model = load_text(tmp_path, text, encoding)
    assert model.score(["été", "hiver"]) == pytest.approx(-3.375 * math.log(10))


def test_missing_markers_count_as_unknown(tmp_path, caplog):
    model = load_text(tmp_path, "\\data\\\nngram 1=1\n\\1-grams:\n-1 a\n\\end\\\n")
    assert model.score(["a"]) == pytest.approx(-101 * math.log(10))
    assert "no </s>" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (TINY, "", None, "neither ARPA"),
        ("ngram 2=2", "ngram 3=2", 3, "ngram 2=COUNT"),
        ("ngram 2=2", "ngram 2=9999999999", 5, "over the limit"),
        ("ngram 1=4", "ngram 1=5", 10, "only 4 of the header's 5"),
        ("ngram 1=4", "ngram 1=3", 9, "counts match"),
        ("-0.125", "nan", 12, "log probability"),
        ("-0.125", "-1e999", 12, "log probability"),
        ("<s> été", "<s>", 12, "2 word"),
        ("<s> été", "<s> été été", 12, "2 word"),
        ("<s> été", "<s> hiver", 12, "not among the 1-grams"),
        ("\\end\\\n", "", 14, "ends before"),
        ("-0.75\tété </s>\n\n\\end\\\n", "", 12, "only 1 of"),
    ],
)
def test_faults_are_located(tmp_path, old, new, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        load_text(tmp_path, TINY.replace(old, new))
    assert caught.value.line == line


def test_an_ngram_needs_its_context(tmp_path):
    ngrams = dict.fromkeys([("a",), ("b",), ("a", "b"), ("b", "a", "b")], (-1, 0))
    with pytest.raises(InputError, match="without its last word"):
        load_ngram_model(write_arpa(tmp_path / "model.arpa", ngrams))


@pytest.mark.parametrize(
    "content",
    [None, b"mmap lm http", gzip.compress(TINY.encode(), mtime=0)[:60], bytes(range(256))],
)
def test_unreadable_files(tmp_path, content):
    if content == b"mmap lm http":
        pytest.importorskip("kenlm")
    if content is not None:
        (tmp_path / "model").write_bytes(content)
    with pytest.raises(InputError) as caught:
        load_ngram_model(tmp_path / "model")
    assert "\n" not in str(caught.value)


def test_a_large_file_is_compiled_once_per_version_of_it(tmp_path, cache, monkeypatch):
    ngrams = random_ngrams(0, 2) | {(f"word{number}",): (-5, 0) for number in range(9000)}
    path = write_arpa(tmp_path / "model.arpa", ngrams)
    score = load_ngram_model(path).score(["word7"])
    with monkeypatch.context() as patch:
        patch.setattr(model_module, "read_arpa", None)
        assert load_ngram_model(path).score(["word7"]) == score
    write_arpa(path, ngrams | {("word7",): (-4.5, 0)})
    assert load_ngram_model(path).score(["word7"]) == pytest.approx(score + 0.5 * math.log(10))
    for table in cache.glob("ngram/*/table.npy"):
        table.unlink()
    with pytest.raises(ModelError, match="delete it"):
        load_ngram_model(path)


def test_too_many_models(tmp_path):
    with pytest.raises(UsageError, match="at most"):
        table_tuple([load_text(tmp_path, TINY)] * (MAX_MODELS + 1))
