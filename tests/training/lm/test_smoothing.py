import gzip
import io
import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from docdecoder.core.errors import InputError, UsageError
from docdecoder.search.ngram.model import load_ngram_model
from docdecoder.training.corpus.columns import Column, join_rows
from docdecoder.training.corpus.text import Corpus
from docdecoder.training.lm.ngrams import iter_ngrams
from docdecoder.training.lm.smoothing import (
    Smoothing,
    choose_cutoffs,
    estimate,
    kneser_ney_discounts,
)
from docdecoder.training.lm.train import train_language_model, write_arpa

UNPRUNED = 10**9

texts = st.lists(st.lists(st.sampled_from("abcé"), max_size=10), min_size=1, max_size=12)


class Arpa:
    """An ARPA file read and queried in the plainest way."""

    def __init__(self, content):
        self.content = content
        self.probability, self.backoff = {}, {}
        for fields in (line.split("\t") for line in content.splitlines() if "\t" in line):
            ngram = tuple(fields[1].split(" "))
            self.probability[ngram] = 10 ** float(fields[0])
            self.backoff[ngram] = 10 ** float(fields[2]) if len(fields) == 3 else 1
        self.words = [ngram[0] for ngram in self.probability if len(ngram) == 1]

    def p(self, *ngram):
        if ngram in self.probability:
            return self.probability[ngram]
        return self.backoff.get(ngram[:-1], 1) * self.p(*ngram[1:])


def train(sentences, order, smoothing, max_ngrams=UNPRUNED):
    out = io.BytesIO()
    write_arpa(out, estimate(Corpus.from_sentences(sentences), order, smoothing, max_ngrams))
    return Arpa(out.getvalue().decode())


def zipf_sentences(count):
    rng = random.Random(1)
    words, weights = [f"w{rank}" for rank in range(300)], [1 / rank**1.4 for rank in range(1, 301)]
    return [rng.choices(words, weights, k=rng.randint(1, 12)) for _ in range(count)]


def close(value):
    return pytest.approx(value, rel=5e-4)  # logs are written with five digits


@given(texts)
def test_ngrams_are_counted_and_tied_to_their_parts(sentences):
    text = Corpus.from_sentences(sentences)
    shorter = [()]
    for order, (ngrams, number_at) in enumerate(iter_ngrams(text, 4), 1):
        spelt = [
            tuple(text.vocabulary[t] for t in text.tokens[p:][:order]) for p in ngrams.positions
        ]
        occurrences = [
            tuple(words[i : i + order]) for words in sentences for i in range(len(words))
        ]
        whole = [ngram if len(ngram) == order else None for ngram in occurrences]
        assert [whole.count(ngram) for ngram in spelt] == list(ngrams.counts)
        assert len(set(spelt)) == len(spelt)
        assert [spelt[number] if number >= 0 else None for number in number_at] == whole
        assert [shorter[number] for number in ngrams.prefixes] == [ngram[:-1] for ngram in spelt]
        assert [shorter[number] for number in ngrams.suffixes] == [ngram[1:] for ngram in spelt]
        shorter = spelt


def test_witten_bell_worked_example():
    model = train([["a", "b"], ["a", "a", "b"]], 2, Smoothing.WITTEN_BELL)
    # 7 tokens of 3 types (a 3, b 2, </s> 2), and 4 words to share the rest with <unk>.
    a, b, unknown = (3 + 3 / 4) / 10, (2 + 3 / 4) / 10, (3 / 4) / 10
    assert [model.p("a"), model.p("b"), model.p("<unk>")] == close([a, b, unknown])
    # After "a" come 3 tokens of 2 types: b twice and a once.
    assert model.p("a", "b") == close((2 + 2 * b) / 5)
    assert model.p("a", "a") == close((1 + 2 * a) / 5)
    assert model.p("a", "<unk>") == close(2 * unknown / 5)


def test_kneser_ney_worked_example():
    model = train([["a", "b"]] * 4 + [["c", "b"]] * 2 + [["d"]], 2, Smoothing.KNESER_NEY)
    # No count is 3, so the discounts are 0.5, 1 and 1.5. Distinct words before: a 1, b 2, c 1,
    # d 1, </s> 2. Of these 7, discounts free 3.5 for 6 words.
    a, b, unknown = 0.5 / 7 + 0.5 / 6, 1 / 7 + 0.5 / 6, 0.5 / 6
    assert [model.p("a"), model.p("b"), model.p("<unk>")] == close([a, b, unknown])
    # After <s>: a 4, c 2, d 1.
    assert model.p("<s>", "a") == close((4 - 1.5) / 7 + 3 / 7 * a)
    assert model.p("<s>", "b") == close(3 / 7 * b)
    assert model.p("c", "b") == close((2 - 1) / 2 + 1 / 2 * b)


@pytest.mark.parametrize(
    ("seen", "discounts"),
    [
        ((8, 4, 2, 1), [0, 0.5, 1.25, 2]),  # Y = 8 / (8 + 2 * 4); D(k) = k - (k+1) Y n(k+1) / n(k)
        ((8, 0, 2, 1), [0, 0.5, 1, 1.5]),
        ((8, 1, 9, 1), [0, 0.5, 1, 1.5]),  # D(2) would be negative
    ],
)
def test_modified_discounts(seen, discounts):
    counts = np.repeat([1, 2, 3, 4, 50, 0], [*seen, 3, 2])
    assert list(kneser_ney_discounts(counts)) == pytest.approx(discounts)


def test_kneser_ney_equals_the_textbook_recursion():
    sentences = zipf_sentences(400)
    marked = [("<s>", *words, "</s>") for words in sentences]
    raw = {n: Counter(s[i : i + n] for s in marked for i in range(len(s) - n + 1)) for n in (2, 3)}
    counts = {n: Counter(ngram[1:] for ngram in raw[n + 1]) for n in (1, 2)} | {3: raw[3]}
    counts[2].update({ngram: count for ngram, count in raw[2].items() if ngram[0] == "<s>"})

    def p(ngram):
        if not ngram:
            return 1 / (len(counts[1]) + 1)
        level = counts[len(ngram)]
        n = Counter(level.values())
        d = [0] + [k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3)]
        siblings = [count for other, count in level.items() if other[:-1] == ngram[:-1]]
        freed = sum(d[min(count, 3)] for count in siblings)
        return (level[ngram] - d[min(level[ngram], 3)] + freed * p(ngram[1:])) / sum(siblings)

    model = train(sentences, 3, Smoothing.KNESER_NEY)
    for ngram in [*counts[1], *counts[2], *counts[3]][::10]:
        assert model.p(*ngram) == close(p(ngram))


@given(texts.filter(any), st.integers(2, 9), st.sampled_from(Smoothing), st.integers(1, 200))
def test_every_context_sums_to_one(sentences, order, smoothing, max_ngrams):
    model = train(sentences, order, smoothing, max_ngrams)
    assert len(model.probability) <= max(max_ngrams, len(model.words))
    for context in [(), *(ngram for ngram in model.probability if len(ngram) < order)]:
        assert sum(model.p(*context, word) for word in model.words) == close(1)


@pytest.mark.parametrize("max_ngrams", [UNPRUNED, 1500, 1])
@pytest.mark.parametrize("smoothing", Smoothing)
@pytest.mark.parametrize("order", [2, 4, 6])
def test_kenlm_and_the_decoder_read_the_same_model(tmp_path, order, smoothing, max_ngrams):
    kenlm = pytest.importorskip("kenlm")
    sentences = zipf_sentences(320)
    path = tmp_path / "model.arpa"
    path.write_text(train(sentences[:300], order, smoothing, max_ngrams).content)
    theirs, ours = kenlm.Model(str(path)), load_ngram_model(path)
    for words in sentences[290:]:
        assert ours.score(words) == close(theirs.score(" ".join(words)) * math.log(10))


@pytest.mark.parametrize(
    ("max_ngrams", "cutoffs"), [(9, [1, 1, 1]), (8, [1, 1, 2]), (6, [1, 2, 2]), (1, [1, 4, 4])]
)
def test_pruning_starts_at_the_highest_order(max_ngrams, cutoffs):
    counts = [np.array([1, 5, 5]), np.array([1, 2, 3]), np.array([1, 1, 2])]
    assert choose_cutoffs(counts, max_ngrams) == cutoffs


@given(st.lists(st.floats(1e-30, 1e4) | st.floats(-99, -1e-30) | st.just(0.0), min_size=1))
def test_numbers_are_written_to_five_digits(values):
    written = join_rows([Column.of_numbers(np.array(values)), "\n"]).split()
    assert list(map(float, written)) == pytest.approx(values, rel=5.1e-5, abs=0)


SETTINGS = {"order": 3, "smoothing": "kneser-ney", "max_ngrams": UNPRUNED}


def test_training_from_files_tokenises_escapes_and_repeats(tmp_path):
    (tmp_path / "text").write_bytes("L’été est là.\r\n\r\n<s> a|b\r\n".encode("utf-16"))
    outputs = [tmp_path / "one.gz", tmp_path / "two.gz"]
    for output in outputs:
        train_language_model([tmp_path / "text"], "fr", output, **SETTINGS)
    assert outputs[0].read_bytes() == outputs[1].read_bytes()
    model = Arpa(gzip.decompress(outputs[0].read_bytes()).decode())
    assert {("<s>", "L&apos;", "été"), ("&lt;", "s", "&gt;")} <= set(model.probability)
    assert ("<s>", "</s>") not in model.probability


@pytest.mark.parametrize(
    ("content", "output", "settings", "error", "message"),
    [
        ("\n \n", "lm", {}, InputError, "holds no words"),
        ("a\n" + "b " * 50_001, "lm", {}, InputError, "text:2: over 100,000 characters"),
        ("a", "text", {}, InputError, "is an input too"),
        ("a", "lm", {"order": 10}, UsageError, "from 2 to 9"),
        ("a", "lm", {"smoothing": "kneserney"}, UsageError, "did you mean 'kneser-ney'"),
    ],
    ids=["empty", "long line", "same file", "order", "smoothing"],
)
def test_refusals_leave_no_output(tmp_path, content, output, settings, error, message):
    (tmp_path / "text").write_text(content)
    with pytest.raises(error, match=message):
        train_language_model([tmp_path / "text"], "fr", tmp_path / output, **SETTINGS | settings)
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]


def test_tokenised_text_may_be_escaped_or_decomposed(tmp_path):
    models = []
    for content in ("l' été\n", "l&apos; e\u0301te\u0301\n"):
        (tmp_path / "text").write_text(content, encoding="utf-8")
        train_language_model([tmp_path / "text"], "fr", tmp_path / "lm", tokenized=True, **SETTINGS)
        models.append((tmp_path / "lm").read_text(encoding="utf-8"))
    assert models[0] == models[1]
    assert "l&apos; été" in models[0]
