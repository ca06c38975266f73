"""What speaks for or against an edit, whichever feature asked for it."""

import math

import regex

from docdecoder.decoding.candidates import Candidate
from docdecoder.decoding.pool import SentencePool
from docdecoder.features.repairs import Repair, log_odds
from docdecoder.morphology.forms import Edit

_WORD = regex.compile(r"\p{L}{4,}")
_NOUNS = ("NOUN", "PROPN")


def edit_signals(
    pool: SentencePool, repair: Repair, edit: Edit, *, is_borrowed: bool
) -> dict[str, float]:
    current = pool.current
    link, morphology = current.link(repair.word.word), current.language.morphology
    offset = current.offset(repair.word.word)
    new_words = (word for one in edit for word in _WORD.findall(one.text))
    return {
        "unaware": float(pool.seed_kind != "draft"),
        f"language {current.language.code}": 1.0,
        "aligned": log_odds(link.probability),
        "borrowed": float(is_borrowed),
        "places": math.log(len(edit)),
        "elsewhere": float(not any(one.start <= offset < one.end for one in edit)),
        "bystander": float(_touches_bystander(current, repair, edit)),
        "unknown word": float(not all(map(morphology.knows, new_words))),
    }


def _touches_bystander(current: Candidate, repair: Repair, edit: Edit) -> bool:
    """Whether an edit changes a noun, or a noun's article, that translates somebody else's word."""
    source, words = current.source, current.sentence.words
    own = {repair.word.word, *repair.about, *repair.covers}
    own.update(*[source.children(word, "flat", "compound", "nmod:desc") for word in own])
    changed = (
        word.head if word.deprel in ("det", "case") else index
        for index, word in enumerate(words)
        if any(one.start < word.end and word.start < one.end for one in edit)
    )
    for index in changed:
        nouns = {s for s, t in current.links if t == index and source.words[s].upos in _NOUNS}
        if nouns and words[index].upos in _NOUNS and not nouns & own:
            return True
    return False
