"""Which words of a sentence changed."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

import regex

from docdecoder.core.results import FindingResult, SentenceResult

Run = tuple[str, bool]  # some text, and whether it differs
Mark = tuple[str, str]  # some text, and the HTML element that it belongs in, if any
_Difference = tuple[str, int, int, int, int]  # as difflib gives them

# "ami·e" and "Lehrer*in" are one word each.
_TOKEN = r"[\p{L}\p{M}\p{N}]+(?:[·*:_]\p{L}+)*['’]?|\X"


def changed_runs(seed: str, result: str) -> tuple[list[Run], list[Run]]:
    """Both texts, cut into the runs that they share and those that they do not."""
    old, new = _tokens(seed), _tokens(result)
    seed_runs, result_runs = [], []
    for tag, start, end, new_start, new_end in _differences(old, new):
        seed_runs.append(("".join(old[start:end]), tag != "equal"))
        result_runs.append(("".join(new[new_start:new_end]), tag != "equal"))
    return [run for run in seed_runs if run[0]], [run for run in result_runs if run[0]]


def marked_in_place(sentence: SentenceResult, findings: Sequence[FindingResult]) -> Iterator[Mark]:
    """The result, with what it replaced and with the words for which there is a suggestion."""
    if sentence.typed or (sentence.seed == sentence.result and not findings):
        yield sentence.result, ""
        return
    seed, result = _tokens(sentence.seed), _tokens(sentence.result)
    suggested = {
        index
        for finding in findings
        if finding.status == "suggested" and finding.after is not None
        for index in _touched(_tokens(finding.before), _tokens(finding.after), result)
    }
    for tag, start, end, new_start, new_end in _joined(_differences(seed, result), seed):
        if tag != "equal" and end > start:
            yield "".join(seed[start:end]), "del"
        kinds = (
            (result[at], "mark" if at in suggested else "" if tag == "equal" else "ins")
            for at in range(new_start, new_end)
        )
        for kind, run in groupby(kinds, key=lambda pair: pair[1]):
            yield "".join(text for text, _ in run), kind


def _joined(differences: Sequence[_Difference], old: list[str]) -> list[_Difference]:
    """Changes that only a space parts are one: "la directrice" reads better than "le la ..."."""
    joined: list[_Difference] = []
    for tag, start, end, new_start, new_end in differences:
        if tag != "equal" and len(joined) > 1 and old[joined[-1][1] : start] == [" "]:
            (_, start, _, new_start, _), _ = joined[-2:]
            del joined[-2:]
        joined.append((tag, start, end, new_start, new_end))
    return joined


def _touched(before: list[str], after: list[str], result: list[str]) -> Iterator[int]:
    """The tokens of the result that an edit would change, or add words before."""
    changed = {
        at
        for tag, start, end, _, _ in _differences(before, after)
        if tag != "equal"
        for at in range(start, max(end, start + 1))
    }
    for tag, start, end, new_start, _ in _differences(before, result):
        if tag == "equal":
            yield from (at - start + new_start for at in range(start, end) if at in changed)


def _tokens(text: str) -> list[str]:
    return list(regex.findall(_TOKEN, text))


def _differences(old: list[str], new: list[str]) -> Sequence[_Difference]:
    return SequenceMatcher(None, old, new, False).get_opcodes()
