"""From a treebank's two levels, tokens and the syntactic words inside them, to our one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from docdecoder.analysis.syntax import Sentence
from docdecoder.analysis.trees import Node, bottom_up, join_roots, to_words


class SyntacticWord(NamedTuple):
    form: str
    lemma: str | None
    upos: str | None
    feats: Mapping[str, str] | None
    head: int | None  # from 1; 0 is the root
    deprel: str | None


class SurfaceToken(NamedTuple):
    form: str
    words: Sequence[SyntacticWord]  # "du" holds "de" and "le"
    entity: str = ""


def build_sentence(
    text: str, tokens: Sequence[SurfaceToken], language: str
) -> tuple[Sentence, list[int]]:
    """The sentence, and the index in it of each syntactic word. A bad tree raises ValueError."""
    tokens = [part for token in tokens for part in _parts(token, language)]
    places = [index for index, token in enumerate(tokens) for _ in token.words]
    nodes, heads, spans = [], [], []
    end = 0
    for index, token in enumerate(tokens):
        if any(not 0 <= (word.head or 0) <= len(places) for word in token.words):
            raise ValueError(f"the head of '{token.form}' is not in the sentence")
        outward = (word for word in token.words if not word.head or places[word.head - 1] != index)
        main = next(outward, None)
        if main is None:
            raise ValueError(f"'{token.form}' is its own head")
        # As in spaCy, "zum" is a preposition with its article's case, gender and number.
        articles = [word.feats or {} for word in token.words if word.upos == "DET"]
        feats = {**(articles[0] if articles else {}), **(main.feats or {})}
        lemma = main.lemma if main.lemma and main.lemma != "_" else token.form
        upos = main.upos if main.upos and main.upos != "_" else "X"
        deprel = main.deprel if main.deprel and main.deprel != "_" else "dep"
        nodes.append(Node(index, token.form, lemma, upos, "", feats, deprel, token.entity))
        heads.append(main.head)
        start = text.index(token.form, end)
        end = start + len(token.form)
        spans.append((start, end))
    for node, head in zip(nodes, heads, strict=True):
        node.attach(nodes[places[head - 1]] if head else None)
    if len(list(bottom_up(nodes))) < len(nodes):
        raise ValueError("its heads form a cycle")
    join_roots(nodes)
    return Sentence(text, to_words(nodes, spans)), places


def _parts(token: SurfaceToken, language: str) -> Iterator[SurfaceToken]:
    """English "she's" is two words, as it is in spaCy. Other contractions stay whole."""
    if language == "en" and "".join(word.form for word in token.words) == token.form:
        yield from (SurfaceToken(word.form, [word], token.entity) for word in token.words)
    else:
        yield token
