"""What the reference and benchmark scripts share: models, examples and the loss."""

import os
from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from peft import LoraConfig, PeftModel
from tokenizers import Tokenizer
from transformers import GPT2LMHeadModel, PreTrainedModel

TESTDATA = Path(__file__).resolve().parent.parent
PROJECTIONS = ["attn.c_attn", "attn.c_proj", "mlp.c_fc", "mlp.c_proj"]


@dataclass(frozen=True)
class Example:
    """A prompt and its answer, as sbox's training.Example."""

    prompt: str
    answer: str
    end: bool = False


def real_gpt2() -> Path:
    """Return the folder that SBOX_GPT2 names, or else GPT-2's in the Hugging Face cache."""
    if folder := os.environ.get("SBOX_GPT2"):
        return Path(folder)
    files = ["config.json", "model.safetensors", "tokenizer.json"]
    return Path(snapshot_download("openai-community/gpt2", allow_patterns=files))


def load(folder: Path, activation: str = "gelu_new") -> tuple[GPT2LMHeadModel, Tokenizer]:
    """Load a model in float32 with dropout off, and a tokenizer that makes no special token."""
    model = GPT2LMHeadModel.from_pretrained(
        folder, dtype=torch.float32, activation_function=activation
    )
    model.eval()
    return model, plain_tokenizer(folder)


def plain_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.encode_special_tokens = True
    return tokenizer


def adapt(model: PreTrainedModel, rank: int, alpha: int) -> PeftModel:
    """Attach a new adapter to every projection of the blocks."""
    gpt2 = isinstance(model, GPT2LMHeadModel)
    targets = PROJECTIONS if gpt2 else "all-linear"
    config = LoraConfig(r=rank, lora_alpha=alpha, target_modules=targets, fan_in_fan_out=gpt2)
    adapted = PeftModel(model, config)
    adapted.eval()
    return adapted


def encode(
    tokenizer: Tokenizer, example: Example, end: int, start: int | None = None
) -> tuple[list[int], int]:
    """Return an example's tokens, and how many of the last ones are targets."""
    encoding = tokenizer.encode(example.prompt + example.answer)
    tokens = list(encoding.ids)
    targets = sum(stop > len(example.prompt) for _, stop in encoding.offsets)
    if example.end:
        tokens, targets = [*tokens, end], targets + 1
    if targets == len(tokens):
        tokens = [end if start is None else start, *tokens]
    return tokens, targets
