"""Downloads a Llama-architecture model from the hub, and writes it as an unquantized GGUF file.

Usage: llama-convert.py MODEL PRE_TOKENIZER DOWNLOAD_FOLDER OUTPUT

conda-forge's llama.cpp comes without its converter, which would also need PyTorch.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model*.safetensors"]


def main(model: str, pre_tokenizer: str, download_folder: str, output: str) -> None:
    folder = Path(snapshot_download(model, allow_patterns=FILES, local_dir=download_folder))
    config = read_json(folder / "config.json")
    if config["model_type"] != "llama" or config.get("rope_scaling"):
        sys.exit(f"{model} is not a Llama-architecture model with unscaled positions.")
    writer = gguf.GGUFWriter(output, "llama")
    writer.add_name(model)
    add_architecture(writer, config)
    add_tokenizer(writer, folder, config, pre_tokenizer)
    add_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_architecture(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_BF16)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict, pre_tokenizer: str) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    if tokenizer["decoder"]["type"] != "ByteLevel":
        sys.exit("Only byte-level BPE tokenizers can be converted.")
    tokens = [f"[PAD{index}]" for index in range(config["vocab_size"])]
    types = [gguf.TokenType.UNUSED] * len(tokens)
    for token, index in tokenizer["model"]["vocab"].items():
        tokens[index], types[index] = token, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        types[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    merges = [merge if isinstance(merge, str) else " ".join(merge) for merge in tokenizer["model"]["merges"]]
    settings = read_json(folder / "tokenizer_config.json")
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_token_merges(merges)
    writer.add_bos_token_id(tokens.index(settings["bos_token"]))
    writer.add_eos_token_id(tokens.index(settings["eos_token"]))
    writer.add_add_bos_token(settings.get("add_bos_token", False))
    writer.add_chat_template(settings["chat_template"])


def add_weights(writer: gguf.GGUFWriter, folder: Path, config: dict) -> None:
    """A model with tied embeddings has no output matrix, and llama.cpp then uses the input's."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, bits in read_bf16_tensors(folder):
        if name.endswith("q_proj.weight"):
            bits = interleave_rotary_halves(bits, config["num_attention_heads"])
        if name.endswith("k_proj.weight"):
            bits = interleave_rotary_halves(bits, config["num_key_value_heads"])
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        if gguf_name is None:
            sys.exit(f"llama.cpp has no place for the tensor {name}.")
        if bits.ndim == 1:
            # Norms must be 32-bit floats, of which bfloat16 is the upper half.
            writer.add_tensor(gguf_name, (bits.astype(np.uint32) << 16).view(np.float32))
        else:
            writer.add_tensor(gguf_name, bits, raw_dtype=gguf.GGMLQuantizationType.BF16)


def interleave_rotary_halves(weights: np.ndarray, heads: int) -> np.ndarray:
    """Transformers rotates the first half of a head against the second; llama.cpp rotates neighbours."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def read_bf16_tensors(folder: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Gives raw 16-bit patterns, since NumPy has no bfloat16."""
    for path in sorted(folder.glob("model*.safetensors")):
        content = np.memmap(path, mode="r")
        header_end = 8 + int.from_bytes(content[:8], "little")
        header = json.loads(bytes(content[8:header_end]))
        header.pop("__metadata__", None)
        for name, tensor in header.items():
            if tensor["dtype"] != "BF16":
                sys.exit(f"{name} is {tensor['dtype']}; only BF16 weights can be converted.")
            start, end = (header_end + offset for offset in tensor["data_offsets"])
            yield name, content[start:end].view(np.uint16).reshape(tensor["shape"])


def read_json(path: Path) -> dict:
    return json.loads(path.read_text(encoding="utf-8"))


if __name__ == "__main__":
    main(*sys.argv[1:])
