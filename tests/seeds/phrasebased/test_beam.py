"""The beam against every derivation of a random system, scored from its text with kenlm."""

import itertools
import math
import random
from dataclasses import replace

import numpy as np
import pytest

from docdecoder.search.annealer import random_state
from docdecoder.search.excerpt import Excerpt
from docdecoder.search.problem import Site
from docdecoder.search.rescoring import rescore
from docdecoder.seeds.phrasebased.beam import BeamWidth
from docdecoder.seeds.phrasebased.system import load_system

UNPRUNED = BeamWidth(stack_size=20_000, expansions=20_000, threshold=math.inf)
CLASSES = {"w": "1", "x": "1", "y": "2"}


class RandomSystem:
    def __init__(self, write_system, seed, limit):
        self.random = rng = random.Random(seed)
        self.limit = limit
        sources = [
            *"abc",
            *rng.sample([" ".join(p) for p in itertools.product("abc", repeat=2)], 5),
        ]
        self.pairs = {
            (source, " ".join(rng.choices("wxyz", k=rng.randint(1, 2)))): self._probabilities()
            for source in sources * 2
        }
        self.folder = write_system(
            [f"{s} ||| {t} ||| {self._text(p[:4])} ||| 0-0" for (s, t), p in self.pairs.items()],
            self._model("wxyz"),
            reordering_table=[
                f"{s} ||| {t} ||| {self._text(p[4:])}" for (s, t), p in self.pairs.items()
            ],
            bilingual_model=self._model(["w|a", "x|a", "x|b", "y|c", "z|"]),
            class_model=self._model(["1", "2", "UNK"]),
            classes=[f"{word}\t{label}" for word, label in CLASSES.items()],
            edit={"[distortion-limit]\n6": f"[distortion-limit]\n{limit}"},
        )
        self.system = load_system(self.folder)
        self.weights = {name: rng.uniform(-0.2, 1) for name in self.system.weights}
        kenlm = pytest.importorskip("kenlm")
        config = kenlm.Config()
        config.show_progress = False
        self.models = {
            name: kenlm.Model(str(self.folder / f"{file}_model"), config)
            for name, file in (
                ("LM0", "word"),
                ("BilingualLM0", "bilingual"),
                ("ClassLM0", "class"),
            )
        }

    def _probabilities(self):
        return [round(self.random.uniform(0.05, 1), 3) for _ in range(10)]

    def _text(self, numbers):
        return " ".join(map(str, numbers))

    def _model(self, words):
        ngrams = [*words, *map(" ".join, itertools.product(words, repeat=2))]
        ngrams += self.random.sample([*map(" ".join, itertools.product(words, repeat=3))], 15)
        return {ngram: (-2 * self.random.random(), -self.random.random()) for ngram in ngrams}

    def derivations(self, words, free=None, position=0):
        free = frozenset(range(len(words))) if free is None else free
        if not free:
            yield []
        for start, (source, target) in itertools.product(free, self.pairs):
            end = start + len(source.split())
            if words[start:end] != source.split() or not free >= set(range(start, end)):
                continue
            too_far = abs(start - position) > self.limit or (
                start > min(free) and end - min(free) > self.limit
            )
            if self.limit < 0 or not too_far:
                for rest in self.derivations(words, free - set(range(start, end)), end):
                    yield [(start, end, source, target), *rest]

    def values(self, derivation):
        values = dict.fromkeys(self.weights, 0.0)
        words, bitokens = [], []
        last_start, last_end, last_scores = None, 0, None
        for start, end, source, target in derivation:
            scores = np.log(self.pairs[source, target])
            for column in range(4):
                values[f"TranslationModel0.{column + 1}"] += scores[column]
            turn = 0 if start == last_end else 1 if end == last_start else 2
            values[f"LexicalReordering0.{turn + 1}"] += scores[4 + turn]
            if last_scores is not None:
                values[f"LexicalReordering0.{turn + 4}"] += last_scores[7 + turn]
            values["Distortion0"] -= abs(start - last_end)
            first, *others = target.split()
            words += [first, *others]
            bitokens += [f"{first}|{source[0]}", *(f"{word}|" for word in others)]
            last_start, last_end, last_scores = start, end, scores
        values["WordPenalty0"], values["PhrasePenalty0"] = -len(words), len(derivation)
        streams = words, bitokens, [CLASSES.get(word, "UNK") for word in words]
        for (name, model), tokens in zip(self.models.items(), streams, strict=True):
            values[name] = model.score(" ".join(tokens)) * math.log(10)
        return words, values


@pytest.mark.parametrize(("seed", "limit"), list(enumerate([-1, -1, 0, 1, 2, 2, 3, 3])))
def test_the_beam_matches_exhaustive_search(write_system, seed, limit):
    oracle = RandomSystem(write_system, seed, limit)
    sentences = [oracle.random.choices("abc", k=length) for length in (1, 3, 5 - (limit < 0))]
    space = oracle.system.space(sentences, oracle.weights)
    for index, sentence in enumerate(sentences):
        best = {}
        for words, values in map(oracle.values, oracle.derivations(sentence)):
            score = sum(oracle.weights[name] * value for name, value in values.items())
            if score > best.get(tuple(words), (-math.inf,))[0]:
                best[tuple(words)] = score, values
        expected = sorted((score for score, _ in best.values()), reverse=True)[:10]

        paths = space.nbest(index, 10, UNPRUNED)
        assert [space.sentence_score(path) for path in paths] == pytest.approx(expected, abs=1e-4)
        assert len({tuple(space.translation(path).words) for path in paths}) == len(paths)
        path = space.best(index, UNPRUNED)
        score, values = best[tuple(space.translation(path).words)]
        assert score == pytest.approx(expected[0], abs=1e-4)
        assert space.feature_values([path]) == pytest.approx(values, abs=1e-4)


def test_the_annealer_scores_states_as_the_system_does(write_system):
    oracle = RandomSystem(write_system, seed=1, limit=4)
    space = oracle.system.space([list("abcabca"), ["c", "unknown", "b"]], oracle.weights)
    for state in (random_state(space.problem, [1]), [space.nbest(i, 40)[-1] for i in range(2)]):
        expected = sum(map(space.sentence_score, state))
        assert rescore(space.problem, state) == pytest.approx(expected)


@pytest.mark.parametrize("limit", [0, 1, 6, 61, 500, -1])
@pytest.mark.parametrize("width", [BeamWidth(1, 1), BeamWidth(5, 20)])
def test_any_beam_covers_a_long_sentence_within_the_limit(write_system, limit, width):
    oracle = RandomSystem(write_system, seed=2, limit=limit)
    rewarding_jumps = oracle.weights | {"Distortion0": -1.0}
    space = oracle.system.space([oracle.random.choices("abcd", k=200)], rewarding_jumps)
    spans = [source for source, _ in space.translation(space.best(0, width)).segmentation]
    assert sorted(itertools.chain(*spans)) == list(range(200))
    jumps = [abs(b.start - a.stop) for a, b in itertools.pairwise([range(0), *spans])]
    assert limit < 0 or max(jumps) <= limit


def test_forced_decoding_finds_each_listed_translation(write_system):
    space = RandomSystem(write_system, seed=3, limit=3).system.space([list("ab"), list("cabbac")])
    for path in space.nbest(1, 20):
        words, _, segmentation = space.translation(path)
        assert space.state_from_segmentation(1, words, segmentation) == path
        assert space.translation(space.state_from_segmentation(1, words)).words == words
    assert space.state_from_segmentation(1, ["w", "elsewhere"]) is None


def test_an_excerpt_scores_its_sentences_as_the_whole_does(write_system):
    space = RandomSystem(write_system, seed=4, limit=3).system.space(
        [list("abc"), ["b"], ["c", "a"]]
    )
    state, other = space.beam_search(), random_state(space.problem, [1])
    covering = np.flatnonzero(
        (space.problem.options.sentence == 2) & (space.problem.options.start == 0)
    )
    site = Site(covering.astype(np.int32), np.arange(len(covering), dtype=np.int32))
    excerpt = Excerpt(replace(space.problem, sites=(site,)), {2, 0})

    part = excerpt.part_of(other)
    expected = space.sentence_score(other[0]) + space.sentence_score(other[2])
    assert rescore(excerpt.problem, part) == pytest.approx(expected)
    assert excerpt.problem.sites[0].options[covering == other[2][0]] == [part[1][0]]
    assert excerpt.put_back(part, state) == [other[0], state[1], other[2]]
