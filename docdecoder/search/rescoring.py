"""A state's score from scratch. It shares no code with the annealer, which is tested against it."""

from collections import Counter

import numpy as np

from docdecoder.search.ngram.query import score_words
from docdecoder.search.problem import AntecedentSum, Group, NgramStream, Problem, State


def rescore(problem: Problem, state: State) -> float:
    """The score, whether or not the state keeps to the distortion limit."""
    score = 0.0
    for phrases in state:
        score += problem.options.score[phrases].sum() + _order_score(problem, phrases)
        score += sum(_stream_score(stream, phrases) for stream in problem.streams)
    values = site_values(problem, state)
    score += sum(pair.scores[values[pair.first], values[pair.second]] for pair in problem.pairs)
    score += sum(_group_score(group, values) for group in problem.groups)
    score += sum(_antecedent_score(factor, values) for factor in problem.antecedent_sums)
    return float(score)


def site_values(problem: Problem, state: State) -> list[int]:
    is_chosen = np.zeros(len(problem.options.score), bool)
    is_chosen[[option for phrases in state for option in phrases]] = True
    return [site.values[is_chosen[site.options]].item() for site in problem.sites]


def _order_score(problem: Problem, phrases: list[int]) -> float:
    starts, ends = problem.options.start, problem.options.end
    score = 0.0
    for previous, option in zip([None, *phrases], phrases, strict=False):
        jump = abs(int(starts[option]) - (0 if previous is None else int(ends[previous])))
        score -= problem.distortion_weight * jump
        if problem.reordering is not None:
            is_swap = previous is not None and ends[option] == starts[previous]
            orientation = 0 if jump == 0 else 1 if is_swap else 2
            score += problem.reordering[option, orientation]
            if previous is not None:
                score += problem.reordering[previous, 3 + orientation]
    return score


def _stream_score(stream: NgramStream, phrases: list[int]) -> float:
    model, offsets = stream.model, stream.offsets
    parts = [stream.tokens[offsets[option] : offsets[option + 1]] for option in phrases]
    words = np.append(np.concatenate(parts), model.end_word).astype(np.int32)
    return stream.weight * score_words(model.table(), model.start_state, words, 0, len(words))[0]


def _group_score(group: Group, values: list[int]) -> float:
    members = zip(group.sites, group.labels, strict=True)
    counts = Counter(labels[values[site]] for site, labels in members)
    return sum(group.scores[count] for label, count in counts.items() if label >= 0)


def _antecedent_score(factor: AntecedentSum, values: list[int]) -> float:
    chosen = factor.classes[values[factor.pronoun]]
    if chosen < 0:
        return factor.weight * factor.other_score
    candidates = zip(factor.candidates, factor.vectors, strict=True)
    total = factor.bias + sum(vectors[values[site]] for site, vectors in candidates)
    logits = factor.output_weights @ (0.5 + 0.5 * np.tanh(0.5 * total)) + factor.output_bias
    return factor.weight * (logits[chosen] - np.logaddexp.reduce(logits))
