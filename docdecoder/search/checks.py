"""What the kernel takes for granted. It checks no bounds, so a fault has to be caught here."""

import numpy as np

from docdecoder.search.problem import Floats, Problem, State


def check_problem(problem: Problem) -> None:
    options = problem.options
    sentence, start, end = options.sentence, options.start, options.end
    _require(len(sentence) == len(start) == len(end) == len(options.score), "ragged options")
    _require((problem.lengths > 0).all(), "a sentence has no positions")
    check_finite(options.score, "an option's score")
    _require(
        ((start >= 0) & (start < end) & (end <= problem.lengths[sentence])).all(),
        "an option lies outside its sentence",
    )
    width = np.int64(problem.lengths.max(initial=0)) + 1
    keys = (sentence * width + start) * width + end
    _require((keys[:-1] <= keys[1:]).all(), "the options are not sorted")
    if problem.reordering is not None:
        _require(problem.reordering.shape == (len(start), 6), "reordering has the wrong shape")
        check_finite(problem.reordering, "a reordering score")
    for stream in problem.streams:
        offsets = stream.offsets
        fits = len(offsets) == len(start) + 1 and offsets[-1] <= len(stream.tokens)
        _require(fits, "a stream's offsets do not fit the options")
    _check_factors(problem)


def _check_factors(problem: Problem) -> None:
    sizes = [max(site.values.tolist()) + 1 for site in problem.sites]
    for pair in problem.pairs:
        rows, columns = pair.scores.shape
        _require(rows >= sizes[pair.first] and columns >= sizes[pair.second], "a table is short")
    for group in problem.groups:
        _require(len(group.scores) > len(group.sites), "a group lacks scores")
        for site, labels in zip(group.sites, group.labels, strict=True):
            _require(len(labels) >= sizes[site], "a group lacks labels")
    for factor in problem.antecedent_sums:
        _require(len(factor.classes) >= sizes[factor.pronoun], "a pronoun lacks classes")
        shape = (len(factor.output_bias), len(factor.bias))
        _require(factor.output_weights.shape == shape, "an output layer has the wrong shape")
        for site, vectors in zip(factor.candidates, factor.vectors, strict=True):
            fits = len(vectors) >= sizes[site] and vectors.shape[1] == len(factor.bias)
            _require(fits, "a candidate's vectors have the wrong shape")


def check_finite(numbers: Floats, what: str) -> None:
    _require(np.isfinite(numbers).all(), f"{what} is not finite")


def check_state(problem: Problem, state: State) -> None:
    _require(len(state) == len(problem.lengths), "the state has the wrong number of sentences")
    chosen = np.array([option for phrases in state for option in phrases], np.intp)
    owners = np.repeat(np.arange(len(state)), [len(phrases) for phrases in state])
    options = problem.options
    _require((chosen >= 0).all() and (options.sentence[chosen] == owners).all(), "a stray option")
    # Sorted, the options of a cover run through the whole document without gap or overlap.
    in_order = np.sort(chosen)
    bases = (np.cumsum(problem.lengths) - problem.lengths)[owners]
    starts = np.append(bases + options.start[in_order], problem.lengths.sum())
    ends = np.append(0, bases + options.end[in_order])
    _require((starts == ends).all(), "the state does not cover each position once")
    if problem.sites:
        is_chosen = np.zeros(len(options.score), bool)
        is_chosen[chosen] = True
        held = is_chosen[np.concatenate([site.options for site in problem.sites])]
        firsts = np.cumsum([0] + [len(site.options) for site in problem.sites[:-1]])
        _require((np.add.reduceat(held, firsts) == 1).all(), "a site has not exactly one option")


def _require(condition: bool | np.bool_, fault: str) -> None:
    if not condition:
        raise ValueError(f"malformed search problem: {fault}")
