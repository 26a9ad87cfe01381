"""Write a Hugging Face GPT-2 as a GGUF file, for llama.cpp."""

import argparse
import json
from pathlib import Path

import gguf
import numpy as np
from safetensors.numpy import load_file

# The name of each precision in sbox, with its nearest kind in llama.cpp.
KINDS = {"float32": gguf.GGMLQuantizationType.F32, "int8": gguf.GGMLQuantizationType.Q8_0}
MODULES = {
    "wte": "token_embd",
    "wpe": "position_embd",
    "ln_f": "output_norm",
    "ln_1": "attn_norm",
    "attn.c_attn": "attn_qkv",
    "attn.c_proj": "attn_output",
    "ln_2": "ffn_norm",
    "mlp.c_fc": "ffn_up",
    "mlp.c_proj": "ffn_down",
}


def describe(writer: gguf.GGUFWriter, folder: Path) -> None:
    config = json.loads((folder / "config.json").read_text())
    writer.add_block_count(config["n_layer"])
    writer.add_context_length(config["n_positions"])
    writer.add_embedding_length(config["n_embd"])
    writer.add_feed_forward_length(config.get("n_inner") or 4 * config["n_embd"])
    writer.add_head_count(config["n_head"])
    writer.add_layer_norm_eps(config["layer_norm_epsilon"])
    bpe = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))["model"]
    tokens = sorted(bpe["vocab"], key=bpe["vocab"].get)
    types = [gguf.TokenType.NORMAL] * len(tokens)
    types[config["eos_token_id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in bpe["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def convert(folder: Path, precision: str, file: Path) -> Path:
    """Write the model. As in llama.cpp's own files, vectors and positions stay in float32."""
    writer = gguf.GGUFWriter(file, "gpt2")
    describe(writer, folder)
    for name, tensor in load_file(folder / "model.safetensors").items():
        module, _, part = name.removeprefix("transformer.").rpartition(".")
        block = ""
        if module.startswith("h."):
            _, number, module = module.split(".", 2)
            block = f"blk.{number}."
        if module == "attn":  # the causal mask
            continue
        kind = KINDS[precision if tensor.ndim == 2 and module != "wpe" else "float32"]
        # GPT-2 stores a projection with its inputs first.
        rows = np.ascontiguousarray(tensor.T if block else tensor)
        writer.add_tensor(f"{block}{MODULES[module]}.{part}", gguf.quantize(rows, kind), None, kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return file


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("precision", choices=KINDS)
    parser.add_argument("file", type=Path)
    convert(**vars(parser.parse_args()))
