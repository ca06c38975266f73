"""What speaks for or against an edit, whichever feature asked for it."""

import math
from collections.abc import Set

import regex

from docdecoder.analysis.english.grammar import ancestors, link, subject_of
from docdecoder.analysis.english.predicates import is_active
from docdecoder.analysis.syntax import Sentence
from docdecoder.analysis.trees import Node
from docdecoder.core.logistic import log_odds
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit
from docdecoder.pipeline.anneal.measures import WordModel
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.propose.pool import SentencePool

_WORD = regex.compile(r"\p{L}{4,}")
_NOUNS = ("NOUN", "PROPN")
_PREDICATES = ("ADJ", "VERB")
_WIDEST_LEAD = 6.0  # nats, of the n-gram model


def seed_signals(pool: SentencePool, repair: Repair) -> dict[str, float]:
    """Those that count once for a variable."""
    language = f"language {pool.seed.language.code}"
    return {"bias": 1.0, "unaware": float(not (pool.is_draft or repair.stated)), language: 1.0}


def fluency_signal(
    repair: Repair, before: str, after: str, model: WordModel | None
) -> dict[str, float]:
    """The model has stereotypes, so it is heard only where the judge may see who is meant."""
    if model is None or repair.judged != "in context" or repair.probability is not None:
        return {}
    lead = model.score(after) - model.score(before)
    return {"fluency": max(-_WIDEST_LEAD, min(lead, _WIDEST_LEAD)) / 2}


def edit_signals(
    pool: SentencePool, repair: Repair, edit: Edit, *, is_borrowed: bool
) -> dict[str, float]:
    current = pool.current
    morphology = current.language.morphology
    offset = current.offset(repair.word.word)
    new_words = (word for one in edit for word in _WORD.findall(one.text))
    own = {repair.word.word, *repair.about, *repair.covers}  # the English words for who is meant
    own.update(*[current.source.children(word, "flat", "compound", "nmod:desc") for word in own])
    edited = {index: current.sentence.words[index] for index in current.edited_words(edit)}
    linked = {t for s, t in current.links if s in own} | set(map(current.anchor, own))
    return {
        "place": 1.0,
        "aligned": log_odds(current.link(repair.word.word).probability),
        "borrowed": float(is_borrowed),
        "places": math.log(len(edit)),
        "elsewhere": float(not any(one.start <= offset < one.end for one in edit)),
        "bystander": float(_touches_bystander(current, edit, own)),
        "stray": float(_touches_stray(current, edit, own)),
        "unlinked noun": float(any(edited[t].upos == "NOUN" for t in edited.keys() - linked)),
        "relative": float(all(_opens_relative(current.sentence, index) for index in edited)),
        "unknown word": float(not all(map(morphology.knows, new_words))),
    }


def _opens_relative(sentence: Sentence, index: int) -> bool:
    """Whether a word is a relative pronoun, which has its own noun's gender, or its article."""
    near = sentence.words[index : index + 1 + (sentence.words[index].upos == "DET")]
    return any("Rel" in word.feats.get("PronType", "") for word in near)


def _touches_bystander(current: Candidate, edit: Edit, own: Set[int]) -> bool:
    """Whether an edit changes a noun, or a noun's article, that translates somebody else's word."""
    for index in current.edited_words(edit):
        word = current.sentence.words[index]
        head = word.head if word.deprel in ("det", "case") else index
        linked = (s for s, t in current.links if t == head)
        nouns = {s for s in linked if current.source.words[s].upos in _NOUNS}
        if nouns and current.sentence.words[head].upos in _NOUNS and not nouns & own:
            return True
    return False


def _touches_stray(current: Candidate, edit: Edit, own: Set[int]) -> bool:
    """Whether it changes an adjective or a verb that, by the English, describes none of `own`.

    Parsers tie one to the wrong noun, or take a verb such as "esquiva" for an adjective.
    """
    nodes = link(current.source)

    with_nouns = {s for s, t in current.links if current.sentence.words[t].upos in _NOUNS}

    def describes(node: Node, index: int) -> bool:
        first = next(one for one in (node, *ancestors(node)) if one.deprel != "conj")
        if first.deprel == "amod" and first.head:
            # In "kept a low profile", "resta discrète", no noun is left for it to agree with.
            return bool({node.index, first.head.index} & own) or first.head.index not in with_nouns
        holder = subject_of(node)
        is_own = node.index in own or (holder is not None and holder.index in own)
        is_participle = current.sentence.words[index].feats.get("VerbForm") == "Part" or bool(
            current.sentence.children(index, "cop", "aux", "aux:pass", "aux:tense")
        )
        return is_own and (is_participle or not is_active(node))

    for index in current.edited_words(edit):
        word = current.sentence.words[index]
        linked = (nodes[s] for s, t in current.links if t == index)
        verdicts = [describes(node, index) for node in linked if node.upos in (*_PREDICATES, "ADV")]
        if word.upos in _PREDICATES and verdicts and not any(verdicts):
            return True
    return False
