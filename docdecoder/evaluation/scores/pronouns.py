"""AutoPRF (Hardmeier and Federico 2010) and APT (Miculicich and Popescu-Belis 2017).

Both compare what a source pronoun is linked to in the output and in the reference.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from operator import itemgetter

import numpy as np

from docdecoder.analysis.words import table_form
from docdecoder.evaluation.scores.bitext import LinkedPair
from docdecoder.evaluation.scores.measures import Measure, f_measure, per_cent
from docdecoder.languages.scoring import AptSettings

SOURCE_PRONOUNS = ("it", "they")

_CASES = ("equal", "similar", "different", "not_in_output", "not_in_reference", "in_neither")
_CASE_WEIGHTS = np.array([1, 0.5, 0, 0, 0, 0])


def autoprf(
    outputs: Sequence[LinkedPair],
    references: Sequence[LinkedPair],
    pronouns: Collection[str] = SOURCE_PRONOUNS,
) -> Measure:
    """F over the words linked to each pronoun. Their case matters, and they may be any words."""
    spellings = {*pronouns, *(pronoun.capitalize() for pronoun in pronouns)}
    counts = np.zeros((len(outputs), 3))
    for row, output, reference in zip(counts, outputs, references, strict=True):
        for index, word in enumerate(output.source.words):
            if word.form in spellings:
                given, wanted = (Counter(_linked_forms(p, index)) for p in (output, reference))
                row += (given & wanted).total(), given.total(), wanted.total()
    return f_measure(counts)


def apt(
    outputs: Sequence[LinkedPair],
    references: Sequence[LinkedPair],
    settings: AptSettings,
    pronouns: Collection[str] = SOURCE_PRONOUNS,
) -> Measure:
    """The weighted share of pronouns that are right. The statistics count the six cases."""
    spellings = {pronoun.lower() for pronoun in pronouns}
    cases = np.zeros((len(outputs), len(_CASE_WEIGHTS)))
    for row, output, reference in zip(cases, outputs, references, strict=True):
        for index, word in enumerate(output.source.words):
            if word.form.lower() in spellings:
                given, wanted = (
                    {
                        settings.equal.get(key, key)
                        for key in map(table_form, _linked_forms(p, index))
                    }
                    for p in (output, reference)
                )
                row[_case(given, wanted, settings) - 1] += 1
    return Measure(cases, lambda totals: per_cent(totals @ _CASE_WEIGHTS, totals.sum()))


def autoprf_details(measure: Measure) -> dict[str, Measure]:
    def over(whole: int) -> Measure:
        return Measure(
            measure.statistics, lambda totals: per_cent(totals[0], totals[whole]), "detail"
        )

    return {"autoprf_precision": over(1), "autoprf_recall": over(2)}


def apt_cases(measure: Measure) -> dict[str, Measure]:
    return {
        f"apt_{name}": Measure(measure.statistics, itemgetter(case), "count")
        for case, name in enumerate(_CASES)
    }


def _linked_forms(pair: LinkedPair, index: int) -> Iterator[str]:
    for target in pair.linked_to(index):
        yield pair.target.words[target].form.replace("’", "'")


def _case(given: set[str], wanted: set[str], settings: AptSettings) -> int:
    if not given or not wanted:
        return 4 if wanted else 5 if given else 6
    if settings.target_pronouns:
        given, wanted = (words.intersection(settings.target_pronouns) for words in (given, wanted))
        if not given and not wanted and settings.other_is_equal:
            return 1
    if given & wanted:
        return 1
    return 2 if any(group & given and group & wanted for group in settings.similar) else 3
