"""CoNLL-U files, with the coreference of CorefUD and GUM (`Entity=` in the last column)."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import conllu
from conllu.exceptions import ParseException

from docdecoder.analysis.coref.chains import Chain, as_chains, head_of
from docdecoder.analysis.parsers.treebank import SurfaceToken, SyntacticWord, build_sentence
from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, iter_lines

MAX_SENTENCE_LINES = 5000
_COLUMNS = 10
_BRACKET = re.compile(r"\(([^-()]+)(?:-([^-()]*))?[^()]*(\))?|([^()]+)\)")


@dataclass
class ParsedDocument:
    id: str
    sentences: list[Sentence] = field(default_factory=list)
    speakers: list[str | None] = field(default_factory=list)  # of each sentence
    chains: list[Chain] | None = None  # None if the file marks no entities


def read_conllu(path: FilePath) -> list[ParsedDocument]:
    """A file's documents. `# newdoc` starts one."""
    documents: list[ParsedDocument] = []
    entities: list[dict[str, list[WordRef]]] = []
    for line, block in _blocks(path):
        try:
            tokens = conllu.parse_token_and_metadata(block)
            if not documents or {"newdoc", "newdoc id"} & tokens.metadata.keys():
                name = tokens.metadata.get("newdoc id") or str(len(documents) + 1)
                documents.append(ParsedDocument(name))
                entities.append(defaultdict(list))
            if tokens:
                _add_sentence(tokens, documents[-1], entities[-1])
        except (ParseException, ValueError) as error:
            raise InputError(path, line, f"bad sentence: {str(error)[:200]}") from error
    for document, heads in zip(documents, entities, strict=True):
        document.chains = as_chains(heads.values()) if heads else None
    return [document for document in documents if document.sentences]


def _blocks(path: FilePath) -> Iterator[tuple[int, str]]:
    """Each sentence's lines, with the number of the first."""
    block: list[str] = []
    for number, line in enumerate(chain(iter_lines(path), [""]), 1):  # the end counts as a blank
        if line.strip():
            if not line.startswith("#") and line.count("\t") != _COLUMNS - 1:
                raise InputError(path, number, f"expected {_COLUMNS} columns separated by tabs")
            if len(block) == MAX_SENTENCE_LINES:
                raise InputError(path, number, f"a sentence has over {MAX_SENTENCE_LINES} lines")
            block.append(line)
        elif block:
            yield number - len(block), "\n".join(block)
            block = []


def _add_sentence(
    tokens: conllu.TokenList, document: ParsedDocument, entities: dict[str, list[WordRef]]
) -> None:
    rows = [row for row in tokens if isinstance(row["id"], int)]
    if [row["id"] for row in rows] != list(range(1, len(rows) + 1)):
        raise ValueError("its words are not numbered 1, 2, 3...")
    surface = list(_surface_tokens(tokens, rows))
    text = tokens.metadata.get("text") or ""
    if "".join(text.split()) != "".join("".join(token.form for token, _ in surface).split()):
        text = "".join(token.form + " " * spaced for token, spaced in surface).rstrip()
    sentence, places = build_sentence(text, [token for token, _ in surface], language="en")
    words = list(sentence.words)
    for entity, kind, first, last in _mentions(tokens):
        head = head_of(sentence, range(places[first], places[last] + 1))
        entities[entity].append(WordRef(len(document.sentences), head))
        if kind == "person" and words[head].upos == "PROPN":
            words[head] = replace(words[head], entity="PERSON")
    document.sentences.append(Sentence(text, tuple(words)))
    document.speakers.append(tokens.metadata.get("speaker"))


def _surface_tokens(
    tokens: conllu.TokenList, rows: Sequence[Any]
) -> Iterator[tuple[SurfaceToken, bool]]:
    """Each token, and whether a space follows it."""
    covered = 0
    for row in tokens:
        first, mark, last = (
            row["id"] if isinstance(row["id"], tuple) else (row["id"], "-", row["id"])
        )
        if mark == "-" and first is not None and first > covered:
            if last > len(rows):
                raise ValueError(f"token {first}-{last} goes past its end")
            covered = last
            words = [
                SyntacticWord(w["form"], w["lemma"], w["upos"], w["feats"], w["head"], w["deprel"])
                for w in rows[first - 1 : last]
            ]
            yield SurfaceToken(row["form"], words), (row["misc"] or {}).get("SpaceAfter") != "No"


def _mentions(tokens: conllu.TokenList) -> Iterator[tuple[str, str, int, int]]:
    """Each mention's entity, type, and first and last word. Empty nodes are passed over."""
    opened: dict[str, list[tuple[str, int]]] = defaultdict(list)
    seen = 0  # words
    for row in tokens:
        start = seen
        seen += isinstance(row["id"], int)
        for begun, kind, ends_here, ended in _BRACKET.findall(
            (row["misc"] or {}).get("Entity") or ""
        ):
            entity = (begun or ended).partition("[")[0]  # e1[1/2] is a part of a split mention
            if begun:
                opened[entity].append((kind, start))
            if (ends_here or ended) and opened[entity]:
                kind, first = opened[entity].pop()
                if first < seen:
                    yield entity, kind, first, seen - 1
