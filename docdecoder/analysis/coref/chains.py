"""Coreference chains from other tools, and their places among our words."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from docdecoder.analysis.syntax import Sentence, WordRef

# The heads of one entity's mentions, in text order.
Chain = tuple[WordRef, ...]

_ESCAPED_TOKENS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}
_ALIGNED_AT_ONCE = 1000  # words; it bounds the cost of comparing two tokenisations


class ForeignChains(NamedTuple):
    """Chains over another tool's tokens. A mention is the index of its head token."""

    tokens: Sequence[str]
    chains: Sequence[Sequence[int]]


def head_of(sentence: Sentence, span: Sequence[int]) -> int:
    """The word of a span that is nearest the root, nouns and pronouns before others."""

    def rank(index: int) -> tuple[bool, int]:
        depth, above = 0, sentence.words[index].head
        while above in span and depth < len(span):
            depth, above = depth + 1, sentence.words[above].head
        return sentence.words[index].upos not in ("NOUN", "PROPN", "PRON") and depth > 0, depth

    return min(span, key=rank)


def as_chains(entities: Iterable[Iterable[WordRef]]) -> list[Chain]:
    """In order, and without entities that are mentioned once."""
    chains = (tuple(sorted(set(heads))) for heads in entities)
    return sorted(chain for chain in chains if len(chain) > 1)


def place_chains(foreign: ForeignChains, sentences: Sequence[Sentence]) -> list[Chain]:
    """The same chains over our words, however differently the text was cut."""
    places = match_tokens(foreign.tokens, sentences)

    def head(ref: WordRef) -> WordRef:
        word = sentences[ref.sentence].words[ref.word]
        # Other tools take a name's last word for its head.
        return WordRef(ref.sentence, word.head) if word.deprel == "flat" else ref

    return as_chains([head(ref) for at in chain if (ref := places[at])] for chain in foreign.chains)


def match_tokens(tokens: Sequence[str], sentences: Sequence[Sentence]) -> list[WordRef | None]:
    """For each token, the word of ours in which it ends, or None where the texts differ."""
    refs = [WordRef(s, w) for s, sent in enumerate(sentences) for w in range(len(sent.words))]
    ours = [sentences[s].words[w].form.lower() for s, w in refs]
    theirs = [_ESCAPED_TOKENS.get(token, token).lower() for token in tokens]
    places: list[WordRef | None] = [None] * len(theirs)
    their_start = our_start = 0
    while their_start < len(theirs) and our_start < len(ours):
        pairs = _match_window(
            theirs[their_start : their_start + _ALIGNED_AT_ONCE],
            ours[our_start : our_start + _ALIGNED_AT_ONCE],
        )
        if not pairs:
            break
        # A window's end may be matched with the wrong words, so the next one goes over it again.
        pairs = [pair for pair in pairs if max(pair) < _ALIGNED_AT_ONCE * 0.8] or pairs
        for their, our in pairs:
            places[their_start + their] = refs[our_start + our]
        their_start, our_start = their_start + pairs[-1][0] + 1, our_start + pairs[-1][1] + 1
    return places


def _match_window(theirs: Sequence[str], ours: Sequence[str]) -> list[tuple[int, int]]:
    pairs: list[tuple[int, int]] = []
    for kind, a, b, c, d in SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes():
        if kind == "equal":
            pairs += zip(range(a, b), range(c, d), strict=True)
        elif kind == "replace" and "".join(theirs[a:b]) == "".join(ours[c:d]):
            our_ends = list(accumulate(map(len, ours[c:d])))
            their_ends = accumulate(map(len, theirs[a:b]))
            pairs += [(a + i, c + bisect_right(our_ends, e - 1)) for i, e in enumerate(their_ends)]
    return pairs
