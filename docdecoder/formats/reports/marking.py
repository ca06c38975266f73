"""Which words of a sentence changed."""

from difflib import SequenceMatcher

import regex

Run = tuple[str, bool]  # some text, and whether it differs


def changed_runs(seed: str, result: str) -> tuple[list[Run], list[Run]]:
    """Both texts, cut into the runs that they share and those that they do not."""
    old, new = (regex.findall(r"[\p{L}\p{M}\p{N}]+['’]?|\X", text) for text in (seed, result))
    seed_runs, result_runs = [], []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        seed_runs.append(("".join(old[start:end]), tag != "equal"))
        result_runs.append(("".join(new[new_start:new_end]), tag != "equal"))
    return [run for run in seed_runs if run[0]], [run for run in result_runs if run[0]]
