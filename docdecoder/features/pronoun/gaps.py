"""The prediction task's placeholders, as a judge would fill them."""

import html
from collections.abc import Iterator, Sequence

import numpy as np

from docdecoder.features.pronoun.network import Floats, log_softmax
from docdecoder.features.pronoun.task_files import TaskLine
from docdecoder.languages.registry import pronoun_classes
from docdecoder.languages.tokens import detokenize
from docdecoder.seeds.judges.base import Gaps, Judge

_CONTEXT_WORDS = 30  # of the translation before a line
_GAP = "\ue000"  # of the private use area
_FLOOR = -8.0  # nats; the judge must not decide alone


def judged_classes(
    document: Sequence[TaskLine], language: str, judge: Judge
) -> Iterator[list[Floats]]:
    """For each line's placeholders, the classes' log probabilities; zeros if the judge abstains."""
    known = pronoun_classes(language)
    spellings = (known.spellings.get(name, known.other_words) for name in known.names)
    choices = tuple((*own, *map(str.capitalize, own)) for own in spellings)
    questions, before = [], list[str]()
    for line in document:
        gaps = {placeholder.target for placeholder in line.placeholders}
        words = [_GAP if at in gaps else html.unescape(one) for at, one in enumerate(line.target)]
        if gaps:
            english, _ = detokenize([html.unescape(word) for word in line.source], "en")
            parts = detokenize([*before, *words], language)[0].split(_GAP)
            questions.append(Gaps(english, tuple(parts), choices))
        before = [*before, *words][-_CONTEXT_WORDS:]
    answers = iter(judge.fillings(questions))
    for count in (len(line.placeholders) for line in document):
        scores = next(answers) if count else None
        if scores is None:
            yield [np.zeros(len(choices))] * count
        else:
            yield [np.maximum(log_softmax(np.array(own)), _FLOOR) for own in scores[-count:]]
