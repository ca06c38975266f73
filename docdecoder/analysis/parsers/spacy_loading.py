"""Loading a spaCy pipeline without what would only make it slow. Its parses stay the same."""

from collections.abc import Callable
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
import srsly
from spacy.lang.char_classes import ALPHA, ALPHA_LOWER
from spacy.vectors import Vectors
from thinc.api import NumpyOps

from docdecoder.analysis.parsers.settings import ENGLISH, ParserSettings
from docdecoder.analysis.parsers.spacy_tables import VECTOR_ROWS, open_tables


class Pipeline(NamedTuple):
    language: spacy.Language
    lemmatize: Callable[[Any], Any]  # a parsed Doc


def load_pipeline(folder: Path, settings: ParserSettings) -> Pipeline:
    tables = open_tables(folder)
    vector_rows = tables.pop(VECTOR_ROWS)
    unused = ["vectors", "senter", *(() if settings == ENGLISH else ["ner"])]
    # The strings spell the vectors' half a million keys. A lemmatizer without tables has its own
    # among them.
    unused += ["strings", "lemmatizer"] if tables else []
    if settings.is_slow_to_import:
        language = _without_its_package(folder, unused)
    else:
        language = spacy.load(folder, exclude=unused)
    data = np.asarray(np.load(folder / "vocab" / "vectors", mmap_mode="r"))
    language.vocab.vectors = Vectors(data=data, name=language.vocab.vectors.name)
    language.vocab.vectors.key2row = vector_rows
    operations = NumpyOps(use_blis=False)  # NumPy's BLAS uses AVX-512 where there is any
    for _, component in language.pipeline:
        for layer in component.model.walk() if getattr(component, "model", None) else ():
            layer.ops = operations
    if not tables:
        return Pipeline(language, lambda doc: doc)
    lemmatizer = _lemmatizer_class(settings.language)(language.vocab, None, mode="rule")
    for name, table in tables.items():
        lemmatizer.lookups.set_table(name, table)
    return Pipeline(language, lemmatizer)


def _without_its_package(folder: Path, unused: list[str]) -> spacy.Language:
    """Importing `spacy.lang.fr` takes seconds, to compile a pattern of 1.4 million characters."""
    language = spacy.load(folder, exclude=[*unused, "tokenizer"], config={"nlp": {"lang": "xx"}})
    stored = srsly.read_msgpack(folder / "tokenizer")
    pattern = stored["token_match"].removeprefix("(?iu)")
    pattern = pattern.replace(ALPHA, r"\w").replace(ALPHA_LOWER, r"\w")
    stored["token_match"] = rf"(?i)(?!.*[\d_])(?:{pattern})"
    language.tokenizer.from_bytes(srsly.msgpack_dumps(stored), exclude=["vocab"])
    return language


def _lemmatizer_class(code: str) -> Any:
    """From its file, so that its package is not imported."""
    path = Path(spacy.__file__).parent / "lang" / code / "lemmatizer.py"
    spec = spec_from_file_location(f"spacy.lang.{code}.lemmatizer", path)
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    (own,) = (one for one in vars(module).values() if getattr(one, "__module__", "") == spec.name)
    return own
