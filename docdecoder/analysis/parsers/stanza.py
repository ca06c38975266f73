"""Stanza's pipelines behind the `Analyzer` interface, and its coreference."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import regex

from docdecoder.analysis.coref.chains import Chain, as_chains, head_of
from docdecoder.analysis.parsers.settings import ENGLISH, ParserSettings
from docdecoder.analysis.parsers.splitting import UNBREAKABLE, SplittingAnalyzer
from docdecoder.analysis.parsers.treebank import SurfaceToken, SyntacticWord, build_sentence
from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.core.errors import ModelError, first_line

try:
    import stanza
except ImportError as error:
    raise ModelError("Stanza is not installed; install docdecoder[stanza]") from error

_log = logging.getLogger(__name__)

_SYNTAX = ["pos", "lemma", "depparse"]
# The resolver's memory grows with the square of its input, so it reads overlapping windows.
_WINDOW_SENTENCES = 40
_WINDOW_OVERLAP = 10
_coreference_lock = threading.Lock()


def _pipeline(language: str, processors: Sequence[str], folder: Path | None, **options: Any) -> Any:
    """From the files at hand if possible, since Stanza would otherwise go online every time."""
    options |= {"processors": ",".join(processors), "logging_level": "ERROR", "use_gpu": False}
    options |= {"dir": str(folder)} if folder else {}
    try:
        return stanza.Pipeline(language, download_method=None, **options)
    except Exception:  # Stanza's errors share no base class
        _log.info("downloading Stanza's models for '%s'", language)
    try:
        return stanza.Pipeline(language, download_method="reuse_resources", **options)
    except Exception as error:
        raise ModelError(
            f"cannot load Stanza's models for '{language}' ({first_line(error)}); "
            "check the connection, or leave out --analyzer stanza"
        ) from error


def _document(sentences: Sequence[Sequence[str]]) -> Any:
    return stanza.Document(
        [[{"id": n, "text": form} for n, form in enumerate(forms, 1)] for forms in sentences]
    )


class StanzaAnalyzer(SplittingAnalyzer):
    def __init__(self, settings: ParserSettings, folder: Path | None = None) -> None:
        """`folder` holds the models. By default that is Stanza's own."""
        super().__init__(settings)
        self._analysis = [*_SYNTAX, "ner"] if settings is ENGLISH else _SYNTAX
        self._pipeline = _pipeline(
            settings.language, ["tokenize", *self._analysis], folder, tokenize_no_ssplit=True
        )
        self._lock = threading.Lock()

    def parse(self, texts: Sequence[str], *, tokenized: bool = False) -> list[Sentence]:
        distinct = [text for text in dict.fromkeys(texts) if text.strip()]
        parsed = {}
        if distinct:
            with self._lock:
                documents = self._pipeline.bulk_process(list(map(_stand_in, distinct)))
                parses = [document.sentences[0] for document in documents]
                if tokenized:
                    parses = list(map(self._with_given_tokens, distinct, parses))
            for text, parse in zip(distinct, parses, strict=True):
                surface = (text[token.start_char : token.end_char] for token in parse.tokens)
                forms = text.split() if tokenized else surface
                tokens = list(map(_token, forms, parse.tokens))
                parsed[text], _ = build_sentence(text, tokens, self._settings.language)
        return [parsed.get(text) or Sentence(text, ()) for text in texts]

    def _with_given_tokens(self, text: str, parse: Any) -> Any:
        """Only Stanza's tokenizer finds words such as "du", so its parse stays if it cut alike."""
        if [token.text for token in parse.tokens] == text.split():
            return parse
        return self._pipeline(_document([text.split()]), processors=self._analysis).sentences[0]


def _stand_in(text: str) -> str:
    """The same length, but on one line and with plain words for placeholders and addresses."""
    return regex.sub(r"\s", " ", UNBREAKABLE.sub(lambda atom: "X".ljust(len(atom[0]), "x"), text))


def _token(form: str, token: Any) -> SurfaceToken:
    words = [
        SyntacticWord(
            word.text,
            form if UNBREAKABLE.search(form) else word.lemma,
            word.upos,
            dict(pair.split("=", 1) for pair in (word.feats or "").split("|") if "=" in pair),
            word.head,
            word.deprel,
        )
        for word in token.words
    ]
    return SurfaceToken(form, words, (token.ner or "").partition("-")[2])


@cache
def coreference_pipeline() -> Any:
    options = {"tokenize_pretokenized": True, "coref_use_zeros": False}
    return _pipeline("en", ["tokenize", "coref"], None, **options)


def stanza_chains(
    sentences: Sequence[Sentence], resolver: Callable[[Any], Any] | None = None
) -> list[Chain]:
    """Stanza's chains over our words. `resolver` is a pipeline with the `coref` processor."""
    entity_of: dict[WordRef, set[WordRef]] = {}
    with _coreference_lock:
        resolver = resolver or coreference_pipeline()
        for heads in _window_chains(sentences, resolver):
            # Chains that share a mention in the overlap of two windows are one.
            entity = heads.union(*(entity_of.get(head, ()) for head in heads))
            entity_of.update(dict.fromkeys(entity, entity))
    return as_chains({id(entity): entity for entity in entity_of.values()}.values())


def _window_chains(
    sentences: Sequence[Sentence], resolver: Callable[[Any], Any]
) -> Iterator[set[WordRef]]:
    numbers = [number for number, sentence in enumerate(sentences) if sentence.words]
    last_start = max(len(numbers) - _WINDOW_OVERLAP, min(len(numbers), 1))
    for first in range(0, last_start, _WINDOW_SENTENCES - _WINDOW_OVERLAP):
        window = numbers[first : first + _WINDOW_SENTENCES]
        try:
            document = resolver(_document([[w.form for w in sentences[n].words] for n in window]))
        except ValueError as error:  # it raises when it predicts a span across two sentences
            _log.warning("no coreference from sentence %d on: %s", window[0] + 1, first_line(error))
            continue
        for chain in document.coref:
            spans = [(window[m.sentence], range(m.start_word, m.end_word)) for m in chain.mentions]
            yield {WordRef(number, head_of(sentences[number], span)) for number, span in spans}
