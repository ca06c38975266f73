"""The coreference in CoreNLP's XML and JSON output."""

import json
from collections.abc import Sequence
from itertools import accumulate

from docdecoder.analysis.coref.chains import ForeignChains
from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, read_text
from docdecoder.formats.markup.xmltree import Element, parse_xml

_ADVICE = "run CoreNLP with the coref annotator"

_Head = tuple[int, int]  # sentence and token, both from 1


def read_corenlp(path: FilePath) -> ForeignChains:
    """One document's tokens, and chains in which each mention is its head token."""
    text = read_text(path)
    sentences, chains = (_from_xml if text.lstrip().startswith("<") else _from_json)(path, text)
    starts = [0, *accumulate(map(len, sentences))]

    def token(head: _Head) -> int:
        sentence, word = head
        if not (0 < sentence <= len(sentences) and 0 < word <= len(sentences[sentence - 1])):
            raise InputError(path, None, f"a mention's sentence {sentence} has no token {word}")
        return starts[sentence - 1] + word - 1

    tokens = [word for sentence in sentences for word in sentence]
    return ForeignChains(tokens, [[token(head) for head in chain] for chain in chains])


def _from_xml(path: FilePath, text: str) -> tuple[Sequence[list[str]], list[list[_Head]]]:
    root = parse_xml(path, text)
    sentences = [
        [token.findtext("word") or "" for token in tokens.children("token")]
        for tokens in root.descendants("tokens")
    ]
    if not sentences:
        raise InputError(path, None, "not CoreNLP's XML: it has no <tokens>")
    groups = root.descendants("coreference")
    if not groups:
        raise InputError(path, None, f"it has no <coreference>; {_ADVICE}")

    def head(mention: Element) -> _Head:
        try:
            return int(mention.findtext("sentence") or ""), int(mention.findtext("head") or "")
        except ValueError:
            cause = "a mention needs numbers in <sentence> and <head>"
            raise InputError(path, mention.sourceline, cause) from None

    return sentences, [list(map(head, group.children("mention"))) for group in groups]


def _from_json(path: FilePath, text: str) -> tuple[Sequence[list[str]], list[list[_Head]]]:
    try:
        document = json.loads(text)
        sentences = [
            [str(token.get("originalText") or token["word"]) for token in sentence["tokens"]]
            for sentence in document["sentences"]
        ]
        if "corefs" not in document:
            raise InputError(path, None, f'it has no "corefs"; {_ADVICE}')
        return sentences, [
            [(int(mention["sentNum"]), int(mention["headIndex"])) for mention in chain]
            for chain in document["corefs"].values()
        ]
    except json.JSONDecodeError as error:
        raise InputError(path, error.lineno, f"not JSON: {error.msg}") from error
    except RecursionError as error:
        raise InputError(path, None, "nested too deeply") from error
    except KeyError as error:
        raise InputError(path, None, f"not CoreNLP's JSON: {error} is missing") from error
    except (AttributeError, TypeError, ValueError, OverflowError) as error:
        raise InputError(path, None, "not CoreNLP's JSON: a field has the wrong type") from error
