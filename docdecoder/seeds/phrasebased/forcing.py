"""Forced decoding: finding the options behind a translation that was made elsewhere."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence

from docdecoder.languages.fr.placeholders import PRONOUNS
from docdecoder.search.problem import Problem

_STACK_SIZE = 200

_Key = tuple[int, int, int]  # words written, the covered positions' bits, the last phrase's end
_Path = tuple[float, tuple[int, ...]]  # score, options


def force(
    problem: Problem,
    sentence: int,
    targets: Mapping[int, Sequence[str]],
    words: Sequence[str],
    segmentation: Sequence[tuple[range, range]] | None,
) -> list[int] | None:
    """Choose among `targets`, the words of the sentence's options, by their scores and jumps."""
    options, length = problem.options, int(problem.lengths[sentence])
    limit = problem.distortion_limit if problem.distortion_limit >= 0 else length
    fitting = _fitting_options(problem, targets, words, segmentation)
    stacks: list[dict[_Key, _Path]] = [{} for _ in range(length + 1)]  # by positions covered
    stacks[0][0, 0, 0] = (0.0, ())
    for count, stack in enumerate(stacks):
        for key, (score, path) in heapq.nlargest(_STACK_SIZE, stack.items(), _score):
            written, covered, position = key
            for option, source in fitting[written]:
                start, end = source.start, source.stop
                bits = (1 << end) - (1 << start)
                jump = abs(start - position)
                if covered & bits or jump > limit:
                    continue
                total = score + options.score[option] - problem.distortion_weight * jump
                following = stacks[count + end - start]
                new = (written + len(targets[option]), covered | bits, end)
                if new not in following or total > following[new][0]:
                    following[new] = (total, (*path, option))
    whole = [item for item in stacks[length].items() if item[0][0] == len(words)]
    return list(max(whole, key=_score)[1][1]) if whole else None


def _score(item: tuple[_Key, _Path]) -> float:
    return item[1][0]


def _fitting_options(
    problem: Problem,
    targets: Mapping[int, Sequence[str]],
    words: Sequence[str],
    segmentation: Sequence[tuple[range, range]] | None,
) -> dict[int, list[tuple[int, range]]]:
    """For each target position, the options that can start there, with their source spans."""
    readings = [PRONOUNS.get(word, (word,)) for word in words]
    places: dict[str, list[int]] = defaultdict(list)
    for place, choices in enumerate(readings):
        for word in choices:
            places[word].append(place)
    allowed = None if segmentation is None else set(segmentation)
    fitting = defaultdict(list)
    for option, target in targets.items():
        for place in places.get(target[0], ()) if target else range(len(words) + 1):
            here = range(place, place + len(target))
            source = range(int(problem.options.start[option]), int(problem.options.end[option]))
            if (
                here.stop <= len(words)
                and (allowed is None or (source, here) in allowed)
                and all(word in readings[index] for index, word in enumerate(target, place))
            ):
                fitting[place].append((option, source))
    return fitting
