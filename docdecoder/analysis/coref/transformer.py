"""RoBERTa with our adapter, run by CTranslate2 in int8. It is loaded when first needed."""

import logging
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from docdecoder.analysis.coref.weights import digest_of
from docdecoder.analysis.mlm_head import hidden_states, predict_embedding
from docdecoder.core.conversion import run_converter
from docdecoder.core.document import Span
from docdecoder.core.downloads import fetch_hub_model
from docdecoder.core.locations import cached_folder, shipped
from docdecoder.core.threads import usable_threads

_log = logging.getLogger(__name__)

BASE_MODEL = "FacebookAI/roberta-base"
ADAPTER_FILE = "coreference-adapter.safetensors"
HEAD_FILE = "head.safetensors"
EMBEDDINGS_FILE = "embeddings.npy"
MASK = "<mask>"
_MOST_TOKENS = 512  # RoBERTa's positions
_loading = threading.Lock()


def reading_cache_name(task: str, network_file: str) -> str:
    """For the results of a network that reads the encoder's vectors."""
    return f"{task} {digest_of(network_file)} {converted_cache_name()}"


def converted_cache_name() -> str:
    return f"coreference-1/roberta-base-{digest_of(f'models/{ADAPTER_FILE}')}"


def fetch_coreference_model() -> Path:
    """The folder of the converted model, made on the first call."""
    return cached_folder(converted_cache_name(), _convert)


def _convert(folder: Path) -> None:
    paths = fetch_hub_model(BASE_MODEL), shipped(f"models/{ADAPTER_FILE}"), folder
    _log.info("preparing the coreference model; this happens once")
    run_converter("the coreference model", "docdecoder.analysis.coref.merging", *paths)


def shipped_encoder() -> "Encoder":
    with _loading:
        return _load_encoder()


@cache
def _load_encoder() -> "Encoder":
    return Encoder(fetch_coreference_model())


class Encoder:
    def __init__(self, folder: Path) -> None:
        import ctranslate2

        # Its workers share the weights, and only as many work as there are callers.
        self._encoder = ctranslate2.Encoder(
            str(folder), compute_type="int8", inter_threads=usable_threads(), intra_threads=1
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._head = load_file(folder / HEAD_FILE)
        self._embeddings = np.load(folder / EMBEDDINGS_FILE, mmap_mode="r")  # few rows are read

    def read(self, text: str, spans: Sequence[Span]) -> np.ndarray:
        """[spans, hidden] the mean state of each span's pieces; 0 for one that does not fit in."""
        return self._read(text, spans)[0]

    def read_gaps(self, text: str, spans: Sequence[Span]) -> tuple[np.ndarray, np.ndarray]:
        """Likewise, and [spans, spans] the score of each span as what fills each masked one."""
        states, pieces, tokens = self._read(text, spans)
        head, embeddings = self._head, pieces @ self._embeddings[tokens].astype(np.float32)
        logits = np.array([embeddings @ predict_embedding(head, state) for state in states])
        pointers = states @ head["query"].T @ (states @ head["key"].T).T
        return states, head["logit_scale"] * logits + pointers

    def _read(self, text: str, spans: Sequence[Span]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The spans' states, [spans, pieces] each piece's share in them, and the pieces."""
        encoding = self._tokenizer.encode(" " + text)
        # The end is kept, since pronouns come after their candidates.
        kept = [0, *range(1, len(encoding.ids))[1 - _MOST_TOKENS :]]
        tokens, offsets = np.array(encoding.ids)[kept], np.array(encoding.offsets)[kept] - 1
        starts, ends = np.transpose(spans)[..., None]
        inside = ((offsets[:, 0] < ends) & (offsets[:, 1] > starts)).astype(np.float32)
        shares = inside / np.maximum(inside.sum(axis=1, keepdims=True), 1)
        return shares @ hidden_states(self._encoder, tokens.tolist()), shares, tokens
