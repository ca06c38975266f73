"""A dependency tree that can be rewired, for converting other schemes to Universal Dependencies."""

from bisect import insort
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Self

from docdecoder.analysis.syntax import ROOT, Word

NOMINAL = frozenset(["NOUN", "PROPN", "PRON", "NUM", "SYM", "X"])
VERBAL = frozenset(["VERB", "AUX"])

_INDEX = attrgetter("index")

# Subtypes that only some treebanks have. The rest of the program sees one name for each.
_COMMON_RELATIONS = {
    "aux:tense": "aux",
    "flat:foreign": "flat",
    "flat:name": "flat",
    "obl:arg": "obl",
    "obl:mod": "obl",
    "obl:npmod": "obl:unmarked",
    "obl:tmod": "obl:unmarked",
    "nmod:npmod": "nmod:unmarked",
    "nmod:tmod": "nmod:unmarked",
}


@dataclass(eq=False, slots=True)
class Node:
    index: int
    form: str
    lemma: str
    upos: str
    tag: str  # the treebank's own part of speech
    feats: Mapping[str, str]
    deprel: str
    entity: str = ""
    head: Self | None = field(default=None, repr=False)
    dependents: list[Self] = field(default_factory=list, repr=False)  # in text order

    def children(self, *deprels: str) -> list[Self]:
        """In text order; with `deprels`, only those in these relations."""
        return [node for node in self.dependents if not deprels or node.deprel in deprels]

    def attach(self, head: Self | None, deprel: str | None = None) -> None:
        if self.head:
            self.head.dependents.remove(self)
        if head:
            insort(head.dependents, self, key=_INDEX)
        self.head = head
        self.deprel = deprel or self.deprel

    def yield_to(self, child: Self, deprel: str) -> None:
        """Hand this word's place and dependents to a child, and depend on it as `deprel`."""
        child.attach(self.head, self.deprel)
        for node in self.children():
            node.attach(child)
        self.attach(child, deprel)


def bottom_up(nodes: Sequence[Node]) -> Iterator[Node]:
    """Each word after all that depends on it, by the tree as it is now."""
    order = [node for node in nodes if node.head is None]
    for node in order:
        order += node.dependents
    return reversed(order)


def join_roots(nodes: Sequence[Node]) -> None:
    """Leave one root, the first that is not punctuation."""
    roots = sorted((node for node in nodes if not node.head), key=lambda n: n.upos == "PUNCT")
    for node in roots[1:]:
        node.attach(roots[0], "punct" if node.upos == "PUNCT" else "parataxis")


def flatten_coordination(nodes: Sequence[Node]) -> None:
    """Hang every conjunct on the first, and each conjunction on the conjunct after it."""
    for node in nodes:
        if node.deprel == "cc" and node.head and node.head.index < node.index:
            later = [other for other in node.head.children("conj") if other.index > node.index]
            if later:
                node.attach(later[0])
    for node in nodes:
        if node.deprel == "conj" and node.head and node.head.deprel == "conj" and node.head.head:
            node.attach(node.head.head)


def to_words(nodes: Sequence[Node], spans: Sequence[tuple[int, int]]) -> tuple[Word, ...]:
    return tuple(
        Word(
            node.form,
            start,
            end,
            node.lemma,
            node.upos,
            node.feats,
            node.head.index if node.head else ROOT,
            _COMMON_RELATIONS.get(node.deprel, node.deprel) if node.head else "root",
            node.entity,
        )
        for node, (start, end) in zip(nodes, spans, strict=True)
    )
