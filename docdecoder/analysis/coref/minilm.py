"""The small encoder, a MiniLM that has learnt to read as the large one does. It ships in int8."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from docdecoder.analysis.coref.pieces import Encoder, cut_into_pieces
from docdecoder.analysis.coref.weights import digest_of, read_weights
from docdecoder.analysis.encoding import hidden_states, open_encoder
from docdecoder.core.document import Span
from docdecoder.core.locations import shipped

HEAD_FILE = "head.safetensors"
_FOLDER = "models/coreference-encoder"


class SmallEncoder(Encoder):
    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or shipped(_FOLDER)
        self._head, _ = read_weights(folder / HEAD_FILE)
        self._encoder = open_encoder(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    @staticmethod
    def cache_name() -> str:
        """The head is trained with the rest, so it stands for all of the weights."""
        return f"minilm-{digest_of(f'{_FOLDER}/{HEAD_FILE}')}"

    def read(self, text: str, spans: Sequence[Span]) -> np.ndarray:
        return self._projected(self._own_states(text, spans))

    def read_gaps(self, text: str, spans: Sequence[Span]) -> tuple[np.ndarray, np.ndarray]:
        own = self._own_states(text, spans)
        return self._projected(own), own @ self._head["query"] @ (own @ self._head["key"]).T

    def _own_states(self, text: str, spans: Sequence[Span]) -> np.ndarray:
        pieces = cut_into_pieces(self._tokenizer, text, spans)
        return pieces.shares @ hidden_states(self._encoder, [pieces.numbers], [pieces.capitals])[0]

    def _projected(self, states: np.ndarray) -> np.ndarray:
        """Into the large encoder's space."""
        return states @ self._head["states"] + self._head["bias"]
