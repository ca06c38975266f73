"""Link probabilities under an HMM over positions (Vogel, Ney and Tillmann 1996)."""

import numpy as np
from numba import njit
from numpy.typing import NDArray


@njit(cache=True, nogil=True)
def link_posteriors(
    linked: NDArray[np.float64], unlinked: NDArray[np.float64], jumps: NDArray[np.float64]
) -> NDArray[np.float64]:
    """[word, position] the probability that each word comes from each position opposite.

    `linked` [word, position] and `unlinked` [word] are positive emission weights. `jumps` weighs
    the distance from the last linked position, with 0 in the middle; its first entry serves for
    all that are farther, and none may be smaller. State 0 lies before the first position, and an
    unlinked word keeps the state. The cost is words * positions * len(jumps).
    """
    words, positions = linked.shape
    reach = len(jumps) // 2
    far = jumps[0]
    forward = np.zeros((words + 1, positions + 1))  # [words read, state], each row sums to 1
    arrivals = np.zeros((words, positions))  # the part of `forward` that came by a link
    forward[0, 0] = 1.0
    for word in range(words):
        total = 0.0
        for state in range(positions + 1):
            weight = 0.0
            if state > 0:
                weight = far
                for last in range(max(state - reach, 0), min(state + reach, positions) + 1):
                    weight += forward[word, last] * (jumps[state - last + reach] - far)
                weight *= linked[word, state - 1]
                arrivals[word, state - 1] = weight
            forward[word + 1, state] = weight + forward[word, state] * unlinked[word]
            total += forward[word + 1, state]
        for state in range(positions + 1):
            forward[word + 1, state] /= total
            if state > 0:
                arrivals[word, state - 1] /= total

    backward = np.empty(positions + 1)
    onward = np.zeros(positions + 1)
    for state in range(positions + 1):  # a last jump, past the end
        distance = positions + 1 - state
        backward[state] = jumps[distance + reach] if distance <= reach else far
    for word in range(words - 1, -1, -1):
        total = 0.0
        for state in range(positions + 1):
            total += forward[word + 1, state] * backward[state]
        anywhere = 0.0
        for state in range(1, positions + 1):
            arrivals[word, state - 1] *= backward[state] / total
            onward[state] = linked[word, state - 1] * backward[state] / total
            anywhere += onward[state] * far
        for last in range(positions + 1):
            weight = anywhere + unlinked[word] * backward[last] / total
            for state in range(max(last - reach, 1), min(last + reach, positions) + 1):
                weight += onward[state] * (jumps[state - last + reach] - far)
            backward[last] = weight
    return arrivals
