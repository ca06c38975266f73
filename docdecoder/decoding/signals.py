"""What speaks for or against an edit, whichever feature asked for it."""

import math

import regex

from docdecoder.decoding.pool import SentencePool
from docdecoder.features.repairs import Repair, log_odds
from docdecoder.morphology.forms import Edit

_WORD = regex.compile(r"\p{L}{4,}")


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
        "affinity": math.log1p(link.affinity) / 4,
        "unexpected": float(link.is_unexpected),
        "borrowed": float(is_borrowed),
        "places": math.log(len(edit)),
        "elsewhere": float(not any(one.start <= offset < one.end for one in edit)),
        "unknown word": float(not all(map(morphology.knows, new_words))),
    }
