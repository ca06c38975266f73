"""Loading a spaCy pipeline without what would only make it slow. Its parses stay the same."""

from collections.abc import Callable
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any, NamedTuple

import spacy
import srsly
from spacy.lang.char_classes import ALPHA, ALPHA_LOWER
from spacy.lookups import Lookups
from spacy.strings import get_string_id
from thinc.api import NumpyOps

from docdecoder.analysis.parsers.settings import ENGLISH, ParserSettings


class Pipeline(NamedTuple):
    language: spacy.Language
    finish: Callable[[Any], Any] = lambda doc: doc  # what is left to do to a parsed Doc


def load_pipeline(folder: Path, settings: ParserSettings) -> Pipeline:
    unused = ["senter"] if settings is ENGLISH else ["senter", "ner"]
    # They spell the vectors' half a million keys. Only a learnt lemmatizer has its own among them.
    if not (folder / "lemmatizer" / "trees").exists():
        unused.append("strings")
    if settings.spacy_lemmatizer:
        pipeline = _without_its_package(folder, settings, unused)
    else:
        pipeline = Pipeline(spacy.load(folder, exclude=unused))
    operations = NumpyOps(use_blis=False)  # NumPy's BLAS uses AVX-512 where there is any
    for _, component in pipeline.language.pipeline:
        _index_lemmas(getattr(component, "lookups", Lookups()))
        for layer in component.model.walk() if getattr(component, "model", None) else ():
            layer.ops = operations
    return pipeline


def _without_its_package(folder: Path, settings: ParserSettings, unused: list[str]) -> Pipeline:
    """Importing `spacy.lang.fr` takes seconds, to compile a pattern of 1.4 million characters."""
    language = spacy.load(
        folder, exclude=[*unused, "tokenizer", "lemmatizer"], config={"nlp": {"lang": "xx"}}
    )
    stored = srsly.read_msgpack(folder / "tokenizer")
    pattern = stored.pop("token_match").removeprefix("(?iu)")
    pattern = pattern.replace(ALPHA, r"\w").replace(ALPHA_LOWER, r"\w")
    stored["token_match"] = rf"(?i)(?!.*[\d_])(?:{pattern})"
    language.tokenizer.from_bytes(srsly.msgpack_dumps(stored), exclude=["vocab"])

    lemmatizer = _lemmatizer_class(settings)(language.vocab, None, mode="rule")
    for name, table in srsly.read_msgpack(folder / "lemmatizer/lookups/lookups.bin").items():
        lemmatizer.lookups.set_table(name, _Table(table))
    _index_lemmas(lemmatizer.lookups)
    return Pipeline(language, lemmatizer)


def _lemmatizer_class(settings: ParserSettings) -> Any:
    name = f"spacy.lang.{settings.language}.lemmatizer"
    path = Path(spacy.__file__).parent / "lang" / settings.language / "lemmatizer.py"
    spec = spec_from_file_location(name, path)
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return getattr(module, settings.spacy_lemmatizer)


class _Table(dict[int, Any]):
    """spaCy's own table would enter each stored key again, into a Bloom filter."""

    def get(self, key: Any, default: Any = None) -> Any:
        return super().get(get_string_id(key), default)


def _index_lemmas(lookups: Lookups) -> None:
    """They come as lists, which each new word would be sought in from end to end."""
    index = lookups.get_table("lemma_index", {})
    for part_of_speech, lemmas in list(index.items()):
        index[part_of_speech] = frozenset(lemmas)
