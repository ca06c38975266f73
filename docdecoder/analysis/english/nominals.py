"""Words that may stand for people whom coreference does not follow: "teachers", "we", "some"."""

from collections.abc import Iterator
from typing import NamedTuple

from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.grammar import described_by, marker
from docdecoder.analysis.english.lexicon import Animacy
from docdecoder.analysis.english.phrases import Text
from docdecoder.analysis.english.predicates import holder_of, is_active
from docdecoder.analysis.syntax import WordRef
from docdecoder.analysis.trees import Node

_SAME_PRONOUN = {"us": "we", "ourselves": "we", "them": "they", "themselves": "they"}
_MODIFIERS = ("det", "det:predet", "amod", "nummod", "advmod", "compound", "nmod:poss")


class Nominal(NamedTuple):
    name: str  # its head, as `--gender` would name it
    word: WordRef
    is_plural: bool
    animacy: Animacy


def nominal_words(text: Text) -> Iterator[tuple[Nominal, WordRef]]:
    """Each word that may show the gender of one. Nouns such as "mothers" have their own."""
    for sentence, nodes in enumerate(text.trees):
        for node in nodes:
            holder = (
                node if _is_nominal(text, node) else None if is_active(node) else holder_of(node)
            )
            if holder is not None:
                holder = described_by(holder) or holder
                if nominal := _read(text, _whole(holder) or holder, sentence):
                    yield nominal, WordRef(sentence, node.index)


def _is_nominal(text: Text, node: Node) -> bool:
    form = node.form.lower()
    if node.upos in ("NOUN", "PRON") or text.phrase_of(node):
        return True
    is_bare = node.upos == "ADJ" and bool(node.children("det"))  # "the poor"
    return node.deprel not in _MODIFIERS and (is_bare or is_quantifier(form))


def is_quantifier(form: str) -> bool:
    return form in lexicon.word_list("one_of_them") | lexicon.word_list("several_of_them")


def _whole(node: Node) -> Node | None:
    """The "workers" of "some of the workers"."""
    parts = node.children("nmod") if is_quantifier(node.form.lower()) else ()
    return next((one for one in parts if marker(one) == "of"), None)


def _read(text: Text, node: Node, sentence: int) -> Nominal | None:
    place, phrase = WordRef(sentence, node.index), text.phrase_of(node)
    name = _SAME_PRONOUN.get(node.form.lower(), node.form.lower())
    if name in ("we", "they", "you"):
        return Nominal(name, place, True, "either" if name == "they" else "person")
    if is_quantifier(name):
        return Nominal(name, place, name in lexicon.word_list("several_of_them"), "either")
    if lexicon.noun_gender(node.lemma.lower()) or (phrase and phrase.kind == "pronoun"):
        return None
    if phrase:
        is_named = phrase.kind == "name" and not (phrase.plural or node.children("det"))
        return None if is_named else Nominal(name, place, phrase.plural, phrase.animacy)
    return Nominal(name, place, True, "either") if node.upos == "ADJ" else None
