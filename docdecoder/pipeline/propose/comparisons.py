"""How an edit is put to a judge."""

from collections.abc import Sequence

from docdecoder.analysis.syntax import Sentence
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit, Replacement, apply_edit
from docdecoder.pipeline.propose.pool import SentencePool
from docdecoder.seeds.judges.base import Comparison
from docdecoder.seeds.source import Source

_ANYBODY = "X"
_NO_SOURCE = Source(Sentence("", ()))


def in_context(
    pool: SentencePool, repair: Repair, edit: Edit, before: Sequence[SentencePool]
) -> Comparison:
    current = pool.current
    return Comparison(
        pool.unit.source,
        current.text,
        apply_edit(current.text, edit),
        current.offset(repair.word.word),
        tuple((one.unit.source, one.current.text) for one in before),
    )


def grammar_alone(pool: SentencePool, repair: Repair, edit: Edit) -> Comparison | None:
    """With no English, no context, no names and no noun for the person.

    The judge can then object to "une enquête mené", but not to a woman who is an engineer.
    None if the edit turns the person's noun into another, which could not be hidden.
    """
    current = pool.current
    words = current.sentence.words
    anchors = {current.anchor(word) for word in (repair.word.word, *repair.about)}
    nouns = {index for index in anchors if index is not None and words[index].upos == "NOUN"}
    edited = {
        index
        for index, word in enumerate(words)
        if any(one.start < word.end and word.start < one.end for one in edit)
    }
    if nouns & edited:
        return None
    names = {index for index, word in enumerate(words) if word.upos == "PROPN"}
    hidden = [Replacement(words[i].start, words[i].end, _ANYBODY) for i in (nouns | names) - edited]
    offset = current.offset(repair.word.word)
    shift = sum(len(one.text) - (one.end - one.start) for one in hidden if one.end <= offset)
    old, new = (apply_edit(current.text, [*hidden, *own]) for own in ((), edit))
    return Comparison(_NO_SOURCE, old, new, offset + shift, ())
