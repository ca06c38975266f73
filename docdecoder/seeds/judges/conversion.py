"""Converting a masked language model for CTranslate2. It runs as a process."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.converters import TransformersConverter
from safetensors.numpy import save_file
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer

from docdecoder.seeds.judges.masked import EMBEDDINGS_FILE, HEAD_FILE, MASK_FILE

# By model type: the dense layer and the normalisation between the encoder and its embeddings.
_HEADS = {
    "xlm-roberta": ("lm_head.dense", "lm_head.layer_norm"),
    "bert": ("cls.predictions.transform.dense", "cls.predictions.transform.LayerNorm"),
}


def convert(original: Path, folder: Path) -> None:
    model_type = AutoConfig.from_pretrained(original).model_type
    if model_type not in _HEADS:
        sys.exit(f"it is a '{model_type}' model, and a judge is one of {', '.join(_HEADS)}")
    model = AutoModelForMaskedLM.from_pretrained(original).float().requires_grad_(False)
    output = model.get_output_embeddings()
    np.save(folder / EMBEDDINGS_FILE, output.weight.half().numpy())
    head = {
        f"{name}.{part}": model.get_parameter(f"{layer}.{part}").numpy()
        for name, layer in zip(("dense", "layer_norm"), _HEADS[model_type], strict=True)
        for part in ("weight", "bias")
    }
    save_file(head | {"bias": output.bias.numpy()}, folder / HEAD_FILE)
    tokenizer = AutoTokenizer.from_pretrained(original)
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    (folder / MASK_FILE).write_text(str(tokenizer.mask_token_id), encoding="utf-8")

    class Converter(TransformersConverter):
        def load_model(self, model_class: Any, *arguments: Any, **options: Any) -> Any:
            # The converter takes XLM-RoBERTa whole, and of BERT the encoder with its pooler.
            if model_type == "bert":
                return super().load_model(model_class, *arguments, **options)
            return model

    Converter(str(original)).convert(str(folder / "encoder"), quantization="int8")


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
