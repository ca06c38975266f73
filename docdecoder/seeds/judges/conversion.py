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

from docdecoder.analysis.alignment.aligner import shipped_table
from docdecoder.languages.registry import LANGUAGES
from docdecoder.seeds.judges.masked import COMMON_PIECES, EMBEDDINGS_FILE, HEAD_FILE, MASK_FILE

# By model type: the dense layer and the normalisation between the encoder and its embeddings.
_HEADS = {
    "xlm-roberta": ("lm_head.dense", "lm_head.layer_norm"),
    "bert": ("cls.predictions.transform.dense", "cls.predictions.transform.LayerNorm"),
    "distilbert": ("vocab_transform", "vocab_layer_norm"),
}
_PART_OF_A_WORD = regex.compile(r"\p{L}\p{Ll}{2}")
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
        tokenizer, kept = _without_other_languages(tokenizer)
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


def _without_other_languages(tokenizer: Any) -> tuple[Any, list[int]]:
    """A quarter of the pieces, and their old numbers. A word that we know is cut as it was.

    Any other word in our letters can still be spelt, by the commonest pieces and the shortest.
    """
    backend = tokenizer.backend_tokenizer
    stored = json.loads(backend.to_str())
    pieces = stored["model"]["vocab"]
    ours = [number for number, (piece, _) in enumerate(pieces) if _OUR_SPELLING.fullmatch(piece)]
    used = {*ours[:COMMON_PIECES], *(added["id"] for added in stored["added_tokens"])}
    for word in _known_words():
        used.update(backend.encode(f"{word} {word.capitalize()} '{word}-{word.title()}").ids)
    kept = [at for at in ours if at in used or not _PART_OF_A_WORD.search(pieces[at][0])]
    stored["model"]["vocab"] = [pieces[number] for number in kept]
    for added in stored["added_tokens"]:
        added["id"] = kept.index(added["id"])
    smaller = Tokenizer.from_str(json.dumps(stored))
    return PreTrainedTokenizerFast(tokenizer_object=smaller, **tokenizer.special_tokens_map), kept


def _known_words() -> set[str]:
    tables = filter(None, map(shipped_table, LANGUAGES))
    return {w for one in tables for w in (*one.forms.source.numbers, *one.forms.target.numbers)}


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
