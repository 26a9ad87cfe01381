"""PyTorch at its best ordinary settings."""

import time
from functools import cache

import torch
from tokenizers import Tokenizer
from transformers import GPT2LMHeadModel
from transformers.utils import logging

from peer import load, real_gpt2

# GPT-2's end token.
END = 50256


def gpt2() -> tuple[GPT2LMHeadModel, Tokenizer]:
    """Load GPT-2 with the fused GELU. Fused attention is Transformers' default."""
    return load(real_gpt2(), activation="gelu_pytorch_tanh")


@cache
def prepare(threads: int) -> str:
    """Choose the faster of PyTorch's libraries for float32 products, and return its name.

    Allowing bfloat16 sends products to oneDNN, which still computes in float32 on a CPU without
    AMX, and is twice as fast as MKL on some of AMD's. It is passed over where it loses precision.
    """
    logging.disable_progress_bar()
    torch.set_num_threads(threads)
    left, right = torch.randn(256, 768), torch.randn(768, 3072)
    exact = left.double() @ right.double()
    switch, seconds = torch.backends.mkldnn.matmul, {}  # type: ignore[attr-defined]
    for setting in ("ieee", "bf16"):
        switch.fp32_precision = setting
        times = []
        for _ in range(30):
            start = time.perf_counter()
            product = left @ right
            times.append(time.perf_counter() - start)
        # The error is about 1e-4 in float32, and 0.3 in bfloat16.
        if (product - exact).abs().max() < 1e-3:
            seconds[setting] = min(times)
    switch.fp32_precision = best = min(seconds, key=seconds.__getitem__)
    return "oneDNN" if best == "bf16" else "its default library"
