"""A small Llama model in llama.cpp's format. Its own converter is in no package."""

import json
from pathlib import Path

import gguf
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

_Q8 = gguf.GGMLQuantizationType.Q8_0


def write_gguf(model, path):
    folder = Path(snapshot_download(model, allow_patterns=["*.json", "*.txt", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_text())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokens = [token for token, _, _ in gguf.BpeVocab(folder).all_tokens()]
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t[:2] == "<|" else kinds.NORMAL for t in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        weights, own = tensor.float().numpy(), names.get_name(name, try_suffixes=[".weight"])
        if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates neighbouring dimensions
            halves = weights.reshape(count, 2, -1, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        if weights.ndim == 1:
            writer.add_tensor(own, weights)
        else:
            writer.add_tensor(own, gguf.quantize(weights, _Q8), raw_dtype=_Q8)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
