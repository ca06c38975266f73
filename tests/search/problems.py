"""Random search problems with every kind of factor, and their optima by exhaustion."""

from itertools import combinations_with_replacement, permutations, product

import numpy as np

from docdecoder.search.problem import (
    AntecedentSum,
    Group,
    NgramStream,
    Options,
    PairTable,
    Problem,
    Site,
)
from docdecoder.search.rescoring import rescore
from tests.search.ngram.arpa_files import WORDS


def ints(values):
    return np.array(values, np.int32)


def make_options(rows):
    """From rows of sentence, start, end and score."""
    sentence, start, end, score = np.reshape(rows, (-1, 4)).T
    return Options(ints(sentence), ints(start), ints(end), np.array(score, float))


def random_problem(seed, models, sentences=4, longest=6, most_options=3):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, longest + 1, sentences)
    rows = []
    for sentence, length in enumerate(lengths):
        # One cover is certain. Other spans come and go, so there are dead ends.
        cuts = sorted({0, length, *rng.integers(0, length, length)})
        for start, last in combinations_with_replacement(range(length), 2):
            is_certain = start in cuts and cuts[cuts.index(start) + 1] == last + 1
            if is_certain or rng.random() < 0.4:
                count = rng.integers(1, most_options + 1)
                rows += [(sentence, start, last + 1, rng.normal(-1)) for _ in range(count)]
    options = make_options(rows)
    sites = tuple(_random_site(rng, options, lengths) for _ in range(2 * sentences))

    def some_sites(count):
        return tuple(int(site) for site in rng.integers(0, len(sites), count))

    return Problem(
        lengths=ints(lengths),
        options=options,
        streams=tuple(_random_stream(rng, model, len(rows)) for model in models),
        distortion_weight=rng.normal(0.2, 0.2),
        distortion_limit=int(rng.choice([0, 2, 3, -1])),
        reordering=rng.normal(0, 0.5, (len(rows), 6)) if rng.random() < 0.7 else None,
        sites=sites,
        pairs=tuple(PairTable(*some_sites(2), rng.normal(0, 2, (3, 3))) for _ in lengths),
        groups=tuple(_random_group(rng, some_sites(size)) for size in (2, 4)),
        antecedent_sums=tuple(_random_sum(rng, *some_sites(size)) for size in (1, 2, 4)),
    )


def _random_site(rng, options, lengths):
    sentence = rng.integers(len(lengths))
    position = rng.integers(lengths[sentence])
    covers = (options.sentence == sentence) & (options.start <= position) & (position < options.end)
    return Site(ints(np.flatnonzero(covers)), ints(rng.integers(0, 3, covers.sum())))


def _random_stream(rng, model, option_count):
    offsets = np.cumsum([0, *rng.integers(0, 4, option_count)])
    tokens = model.word_ids(rng.choice([*WORDS, "unseen"], offsets[-1]).tolist())
    return NgramStream(model, rng.normal(0.3, 0.2), ints(offsets), tokens)


def _random_group(rng, sites):
    labels = tuple(ints(rng.integers(-1, 3, 3)) for _ in sites)
    return Group(sites, labels, np.append(0, rng.normal(0, 2, len(sites))))


def _random_sum(rng, pronoun, *candidates):
    return AntecedentSum(
        pronoun=pronoun,
        classes=ints(rng.integers(-1, 4, 3)),
        other_score=-rng.random(),
        candidates=candidates,
        vectors=tuple(rng.normal(0, 2, (3, 5)) for _ in candidates),
        bias=rng.normal(size=5),
        output_weights=rng.normal(0, 2, (4, 5)),
        output_bias=rng.normal(size=4),
        weight=2 * rng.random(),
    )


def keeps_limit(problem, phrases):
    starts, ends = problem.options.start[phrases], problem.options.end[phrases]
    longest = np.abs(starts - np.append(0, ends[:-1])).max()
    return problem.distortion_limit < 0 or longest <= problem.distortion_limit


def covers(problem, sentence, start=0):
    """Every way through a sentence in source order."""
    options = problem.options
    if start == problem.lengths[sentence]:
        yield []
    for option in np.flatnonzero((options.sentence == sentence) & (options.start == start)):
        for rest in covers(problem, sentence, options.end[option]):
            yield [int(option), *rest]


def exhaustive_optimum(problem):
    translations = [
        [
            list(order)
            for cover in covers(problem, sentence)
            for order in permutations(cover)
            if keeps_limit(problem, list(order))
        ]
        for sentence in range(len(problem.lengths))
    ]
    return max(rescore(problem, list(state)) for state in product(*translations))
