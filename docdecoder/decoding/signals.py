"""What speaks for or against an edit, whichever feature asked for it."""

import math
from collections.abc import Sequence, Set

import regex

from docdecoder.analysis.syntax import Word
from docdecoder.analysis.trees import Node
from docdecoder.decoding.candidates import Candidate
from docdecoder.decoding.pool import SentencePool
from docdecoder.discourse.grammar import link, subject_of
from docdecoder.discourse.predicates import is_active
from docdecoder.features.repairs import Repair, log_odds
from docdecoder.morphology.forms import Edit

_WORD = regex.compile(r"\p{L}{4,}")
_NOUNS = ("NOUN", "PROPN")
_PREDICATES = ("ADJ", "VERB")


def edit_signals(
    pool: SentencePool, repair: Repair, edit: Edit, *, is_borrowed: bool
) -> dict[str, float]:
    current = pool.current
    morphology = current.language.morphology
    offset = current.offset(repair.word.word)
    new_words = (word for one in edit for word in _WORD.findall(one.text))
    return {
        "unaware": float(pool.seed_kind != "draft"),
        f"language {current.language.code}": 1.0,
        "aligned": log_odds(current.link(repair.word.word).probability),
        "borrowed": float(is_borrowed),
        "places": math.log(len(edit)),
        "elsewhere": float(not any(one.start <= offset < one.end for one in edit)),
        "bystander": float(_touches_bystander(current, repair, edit)),
        "unknown word": float(not all(map(morphology.knows, new_words))),
    }


def _touches_bystander(current: Candidate, repair: Repair, edit: Edit) -> bool:
    """Whether an edit changes a word that, by the English, is not said of the one who is meant."""
    source, words = current.source, current.sentence.words
    own = {repair.word.word, *repair.about, *repair.covers}
    own.update(*[source.children(word, "flat", "compound", "nmod:desc") for word in own])
    nodes = link(source)
    for index, word in enumerate(words):
        if any(one.start < word.end and word.start < one.end for one in edit):
            head = word.head if word.deprel in ("det", "case") else index
            linked = [nodes[s] for s, t in current.links if t == head]
            nouns = {node.index for node in linked if node.upos in _NOUNS}
            if nouns and words[head].upos in _NOUNS and not nouns & own:
                return True
            if word.upos in _PREDICATES and _is_stray(word, linked, own):
                return True
    return False


def _is_stray(predicate: Word, linked: Sequence[Node], own: Set[int]) -> bool:
    """Parsers tie it to the wrong noun, or take a verb such as "esquiva" for an adjective."""
    sources = [node for node in linked if node.upos in (*_PREDICATES, "ADV")]
    is_participle = predicate.feats.get("VerbForm") == "Part"

    def describes(node: Node) -> bool:
        holder = node.head if node.deprel == "amod" else subject_of(node)
        is_own = node.index in own or (holder is not None and holder.index in own)
        return is_own and (is_participle or not is_active(node))

    return bool(sources) and not any(map(describes, sources))
