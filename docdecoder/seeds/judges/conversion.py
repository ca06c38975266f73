"""Converting a masked language model for CTranslate2. It runs as a process."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import regex
import torch
from ctranslate2.converters import TransformersConverter
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer, PreTrainedTokenizerFast

from docdecoder.seeds.judges.masked import EMBEDDINGS_FILE, HEAD_FILE, MASK_FILE

# By model type: the dense layer and the normalisation between the encoder and its embeddings.
_HEADS = {
    "xlm-roberta": ("lm_head.dense", "lm_head.layer_norm"),
    "bert": ("cls.predictions.transform.dense", "cls.predictions.transform.LayerNorm"),
    "distilbert": ("vocab_transform", "vocab_layer_norm"),
}
_OUR_SPELLING = regex.compile(r"(?i)[\p{Script=Common}a-zàâäáçéèêëíîïñóôöœæúùûüÿßºª]+|.")


def convert(original: Path, folder: Path) -> None:
    model_type = AutoConfig.from_pretrained(original).model_type
    if model_type not in _HEADS:
        sys.exit(f"it is a '{model_type}' model, and a judge is one of {', '.join(_HEADS)}")
    model = AutoModelForMaskedLM.from_pretrained(original).float().requires_grad_(False)
    tokenizer = AutoTokenizer.from_pretrained(original)
    output = model.get_output_embeddings()
    kept = list(range(len(output.weight)))
    if model_type == "xlm-roberta":
        tokenizer, kept = _without_other_alphabets(tokenizer)
    np.save(folder / EMBEDDINGS_FILE, output.weight[kept].half().numpy())
    head = {
        f"{name}.{part}": model.get_parameter(f"{layer}.{part}").numpy()
        for name, layer in zip(("dense", "layer_norm"), _HEADS[model_type], strict=True)
        for part in ("weight", "bias")
    }
    save_file(head | {"bias": output.bias[kept].numpy()}, folder / HEAD_FILE)
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    (folder / MASK_FILE).write_text(str(tokenizer.mask_token_id), encoding="utf-8")

    class Converter(TransformersConverter):
        def load_model(self, model_class: Any, *arguments: Any, **options: Any) -> Any:
            # The converter takes XLM-RoBERTa whole, and of the others only the encoder.
            if model_type != "xlm-roberta":
                return super().load_model(model_class, *arguments, **options)
            rows = model.get_input_embeddings().weight[kept]
            model.set_input_embeddings(torch.nn.Embedding.from_pretrained(rows))
            return model

        def load_tokenizer(self, *_: Any, **__: Any) -> Any:
            return tokenizer

    Converter(str(original)).convert(str(folder / "encoder"), quantization="int8")


def _without_other_alphabets(tokenizer: Any) -> tuple[Any, list[int]]:
    """Half of the pieces, and their old numbers. A word in our letters is cut as it was."""
    stored = json.loads(tokenizer.backend_tokenizer.to_str())
    pieces = stored["model"]["vocab"]
    kept = [number for number, (piece, _) in enumerate(pieces) if _OUR_SPELLING.fullmatch(piece)]
    stored["model"]["vocab"] = [pieces[number] for number in kept]
    for added in stored["added_tokens"]:
        added["id"] = kept.index(added["id"])
    smaller = Tokenizer.from_str(json.dumps(stored))
    return PreTrainedTokenizerFast(tokenizer_object=smaller, **tokenizer.special_tokens_map), kept


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
