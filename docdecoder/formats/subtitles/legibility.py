"""Breaking a cue's words into lines, and finding the cues that are hard to read."""

import html
import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from docdecoder.formats.editing.layout import CLAUSE_END, unbreakable_runs
from docdecoder.formats.subtitles.dialects import TAG, Cue

FASTEST_READING = 20  # characters a second, the usual limit for adults
_MOST_LINES = 2
_MOST_WORDS_TO_WEIGH = 200
# Articles, prepositions and the like belong with what follows, and are short in all our languages.
_LEANS_ON_NEXT = re.compile(r"(?:\w+['’])?[^\W\d]{1,4}")
# Costs of a break, against the squared characters by which a line is off its even share.
_WITHIN_CLAUSE, _AFTER_SHORT_WORD, _TOO_LONG = 120, 100, 1_000_000


def visible(text: str) -> str:
    return html.unescape(re.sub(TAG, "", text)).strip()


def break_lines(words: list[str], fewest: int, line_length: int) -> list[str]:
    """Use `fewest` lines, or as many more as it takes for each to fit."""
    runs = unbreakable_runs(words)
    shown = [visible(run) for run in runs]
    ends = list(accumulate((len(one) + bool(one) for one in shown), initial=0))
    greedy = [0]
    for index in range(1, len(runs)):
        if ends[index + 1] - ends[greedy[-1]] - 1 > line_length:
            greedy.append(index)
    count = min(max(fewest, len(greedy)), len(runs))
    is_huge = len(runs) > _MOST_WORDS_TO_WEIGH
    cuts = [*greedy, len(runs)] if is_huge else _best_cuts(shown, ends, count, line_length)
    return [" ".join(runs[start:end]) for start, end in pairwise(cuts)]


def _best_cuts(shown: list[str], ends: list[int], count: int, line_length: int) -> list[int]:
    def cost(start: int, end: int) -> float:
        length, last = ends[end] - ends[start] - 1, shown[end - 1]
        is_within = end < len(shown) and not CLAUSE_END.search(last)
        return (
            (length - ends[-1] / count) ** 2
            + _TOO_LONG * (length > line_length and end - start > 1)
            + is_within
            * (_WITHIN_CLAUSE + _AFTER_SHORT_WORD * bool(_LEANS_ON_NEXT.fullmatch(last)))
        )

    best = {0: (0.0, [0])}  # by the words used up: the least cost, and its cuts
    for line in range(count):
        best = {
            end: min(
                (paid + cost(at, end), [*cuts, end])
                for at, (paid, cuts) in best.items()
                if at < end
            )
            for end in range(line + 1, len(shown) + 1)
        }
    return best[len(shown)][1]


def legibility_warnings(sources: Sequence[Cue], translations: Sequence[Cue]) -> list[str]:
    """Only what the translation has made worse is told."""
    fast, tall = [], []
    for source, cue in zip(sources, translations, strict=False):
        before, after = _lines(source), _lines(cue)
        length, seconds = len(" ".join(after)), (cue.end - cue.start) / 1000
        if length > max(FASTEST_READING * seconds, len(" ".join(before))) and seconds > 0.05:
            fast.append(f"cue {cue.name} ({length / seconds:.0f})")
        if len(after) > max(_MOST_LINES, len(before)):
            tall.append(f"cue {cue.name}")
    faults = (
        (f"too fast to read, at over {FASTEST_READING} characters a second", fast),
        (f"too long for {_MOST_LINES} lines", tall),
    )
    return [f"{fault}: {', '.join(cues)}" for fault, cues in faults if cues]


def _lines(cue: Cue) -> list[str]:
    return [text for line in cue.lines if (text := visible(line.text))]
