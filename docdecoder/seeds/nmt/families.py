"""What differs between the families of NMT models: subwords, prefixes and language tags."""

import json
import re
from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from docdecoder.core.errors import ModelError
from docdecoder.languages.base import Language
from docdecoder.languages.registry import language_of

END = "</s>"
UNKNOWN = "<unk>"
GAP = "\ufffd"  # stands in decoded text where the model had no token

_SUPPORTED = ("marian", "t5", "m2m_100")


class Subwords(Protocol):
    def encode(self, text: str) -> list[str]:
        """Pieces, with UNKNOWN for what the model has no token for."""


class _SentencePieces:
    """The splitter has a list of pieces too, but Marian's and M2M-100's models have their own."""

    def __init__(self, path: Path, vocabulary: Set[str]) -> None:
        from sentencepiece import SentencePieceProcessor

        self._model = SentencePieceProcessor(model_proto=path.read_bytes())
        self._vocabulary = vocabulary

    def encode(self, text: str) -> list[str]:
        pieces = self._model.encode(text, out_type=str)
        return [piece if piece in self._vocabulary else UNKNOWN for piece in pieces]


class _TokenizerPieces:
    def __init__(self, path: Path) -> None:
        from tokenizers import Tokenizer

        self._model = Tokenizer.from_file(str(path))
        self._model.no_truncation()
        self._model.no_padding()

    def encode(self, text: str) -> list[str]:
        pieces = self._model.encode(text, add_special_tokens=False).ids
        return [self._model.id_to_token(piece) or UNKNOWN for piece in pieces]


def decode(pieces: list[str]) -> str:
    text = "".join(GAP if piece == UNKNOWN else piece for piece in pieces if piece != END)
    return " ".join(text.replace("▁", " ").split())


@dataclass(frozen=True)
class Family:
    """How one model is asked to translate into one language."""

    source_subwords: Subwords
    target_subwords: Subwords
    source_prefix: tuple[str, ...] = ()
    target_prefix: tuple[str, ...] = ()

    def source_pieces(self, text: str) -> list[str]:
        # CTranslate2 adds no end token for models that come from Transformers.
        return [*self.source_prefix, *self.source_subwords.encode(text), END]


def model_type(folder: Path, name: str) -> str:
    try:
        kind = json.loads((folder / "config.json").read_bytes())["model_type"]
    except (OSError, ValueError, KeyError, TypeError):
        raise ModelError(f"{name} is not a Hugging Face model: no readable config.json") from None
    if kind not in _SUPPORTED:
        raise ModelError(f"{name} is a '{kind}' model; use Marian, T5, NLLB or M2M-100")
    return str(kind)


def load_family(folder: Path, name: str, language: str) -> Family:
    """Read a converted model's folder, which holds its tokenizer files too."""
    kind = model_type(folder / "source", name)
    files, own = folder / "source", language_of(language)
    known = _vocabulary(folder, "source")
    if kind == "marian":
        tags = _tags(known, f">>{language}<<", f">>{own.long_code}<<")
        if not tags:
            _check_marian_languages(files, name, own)
        source = _subwords(files, "source.spm", name, known)
        target = _subwords(files, "target.spm", name, _vocabulary(folder, "target"))
        return Family(source, target, tags[:1])
    if kind == "t5":
        subwords = _subwords(files, "spiece.model", name, known)
        task = f"translate English to {own.name}:"
        _check_t5_task(files, name, own)
        return Family(subwords, subwords, tuple(subwords.encode(task)))
    subwords = _subwords(files, "sentencepiece.bpe.model", name, known)
    tags = _tags(known, "eng_Latn", f"{own.long_code}_Latn", "__en__", f"__{language}__")
    if len(tags) < 2:
        raise ModelError(f"{name} has no language tags for English and '{language}'")
    return Family(subwords, subwords, tags[:1], tags[1:2])


def _check_marian_languages(files: Path, name: str, language: Language) -> None:
    """A model for one pair of languages has no tag to say which, but its tokenizer knows."""
    path = files / "tokenizer_config.json"
    settings = json.loads(path.read_bytes()) if path.is_file() else {}
    source, target = settings.get("source_lang"), settings.get("target_lang")
    for declared, codes in ((source, {"en", "eng"}), (target, {language.code, language.long_code})):
        if declared and codes.isdisjoint(re.split(r"[+_-]", declared)) and declared != "mul":
            cause = f"translates from '{source}' to '{target}', not English to {language.name}"
            raise ModelError(f"{name} {cause}; name another --model")


def _check_t5_task(files: Path, name: str, language: Language) -> None:
    """The original T5 models answer in German when asked for a language that they lack."""
    settings = json.loads((files / "config.json").read_bytes())
    tasks = settings.get("task_specific_params") or {}
    original = "translation_en_to_ro" in tasks and settings.get("feed_forward_proj") != "gated-gelu"
    is_unknown = f"translation_en_to_{language.code}" not in tasks
    if original and name.rpartition("/")[2].startswith("t5-") and is_unknown:
        cause = f"was not trained to translate into {language.name}"
        raise ModelError(f"{name} {cause}; name another --model")


def _subwords(files: Path, sentencepiece_name: str, name: str, vocabulary: Set[str]) -> Subwords:
    if (files / sentencepiece_name).is_file():
        return _SentencePieces(files / sentencepiece_name, vocabulary)
    if (files / "tokenizer.json").is_file():
        return _TokenizerPieces(files / "tokenizer.json")
    raise ModelError(f"{name} has neither {sentencepiece_name} nor tokenizer.json")


def _vocabulary(folder: Path, side: str) -> frozenset[str]:
    """The pieces that the converted model has, on the source or the target side."""
    shared = folder / "shared_vocabulary.json"
    path = shared if shared.is_file() else folder / f"{side}_vocabulary.json"
    return frozenset(json.loads(path.read_bytes()))


def _tags(vocabulary: Set[str], *candidates: str) -> tuple[str, ...]:
    return tuple(tag for tag in candidates if tag in vocabulary)
