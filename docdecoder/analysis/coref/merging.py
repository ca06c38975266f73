"""Folding the adapter into RoBERTa's weights and converting the sum. It runs as a process."""

import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from ctranslate2.converters import TransformersConverter
from safetensors.numpy import save_file
from transformers import RobertaForMaskedLM

from docdecoder.analysis.coref.roberta import EMBEDDINGS_FILE, HEAD_FILE
from docdecoder.analysis.coref.weights import read_weights


def merge(base: Path, adapter: Path, folder: Path) -> None:
    learned = {name: array.astype(np.float32) for name, array in read_weights(adapter)[0].items()}
    model = RobertaForMaskedLM.from_pretrained(base).requires_grad_(False)
    for layer in [name.removesuffix(".up") for name in learned if name.endswith(".up")]:
        change = learned.pop(f"{layer}.up") @ learned.pop(f"{layer}.down")
        model.get_parameter(f"{layer}.weight").add_(torch.from_numpy(change))

    class Converter(TransformersConverter):
        def load_model(self, *_: Any, **__: Any) -> Any:
            return model.roberta

    embeddings = model.get_input_embeddings().weight.half().numpy()  # the converter scales its own
    Converter(str(base)).convert(str(folder), quantization="int8", force=True)
    head = {
        name: weight.numpy()
        for name, weight in model.lm_head.named_parameters()
        if name.startswith(("dense.", "layer_norm."))
    }
    save_file(head | learned, folder / HEAD_FILE)
    np.save(folder / EMBEDDINGS_FILE, embeddings)
    shutil.copyfile(base / "tokenizer.json", folder / "tokenizer.json")


if __name__ == "__main__":
    merge(*map(Path, sys.argv[1:]))
