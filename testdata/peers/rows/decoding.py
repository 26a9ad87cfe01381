"""Greedy decoding of one stream against llama.cpp, in seconds a token."""

from contextlib import closing
from itertools import cycle, islice, product
from pathlib import Path

import llama_cpp
import numpy as np
import torch

import cost
import tuned
from convert import convert
from peer import real_gpt2
from race import Outcome, mostly, race
from rig import Rig, Stepper, Timed

# Each is one token, so every pass of a turn decodes.
OPENINGS = ["The", "In", "When", "She", "Our", "After", "It", "A"]
TOKENS, TRIAL_TOKENS, PAIRS = 128, 48, 6
BYTES = {"float32": 4, "int8": 1}
# The share of each side's tokens that PyTorch in float32 would also choose after the same text.
# llama.cpp keeps its cache and its table of GELU in 16 bits at any precision.
LEAST_LIKELIEST = {"float32": 0.99, "int8": 0.9}


def write(sbox: Stepper, opening: str) -> Timed:
    turn = sbox.ask(Generate=[{"text": opening, "max_tokens": TOKENS}])
    tokens = [token["id"] for token in turn.result[0]["tokens"]]
    return Timed(turn.seconds / len(tokens), tokens)


def write_with_llama(llama: llama_cpp.Llama, opening: str, count: int = TOKENS) -> Timed:
    """Take llama.cpp's own time, which leaves out Python and the choice of each token."""
    llama.reset()
    llama_cpp.llama_perf_context_reset(llama.ctx)
    tokens = llama.tokenize(opening.encode(), add_bos=False)
    while len(tokens) <= count and tokens[-1] != llama.token_eos():
        llama.eval(tokens[-1:])
        logits = llama_cpp.llama_get_logits_ith(llama.ctx, -1)
        tokens.append(int(np.ctypeslib.as_array(logits, (llama.n_vocab(),)).argmax()))
    clock = llama_cpp.llama_perf_context(llama.ctx)
    return Timed(clock.t_eval_ms / 1000 / clock.n_eval, tokens[1:])


def fastest(file: Path, threads: int) -> llama_cpp.Llama:
    """Open the file with flash attention and mapping each on or off, as a short trial favours."""

    def load(flash: bool, mapped: bool) -> llama_cpp.Llama:
        return llama_cpp.Llama(
            str(file),
            n_ctx=2 * TOKENS,
            n_threads=threads,
            n_threads_batch=threads,
            flash_attn=flash,
            use_mmap=mapped,
            verbose=False,
        )

    def trial(settings: tuple[bool, bool]) -> float:
        with closing(load(*settings)) as llama:
            write_with_llama(llama, OPENINGS[0], 2)
            return write_with_llama(llama, OPENINGS[0], TRIAL_TOKENS).seconds

    return load(*min(product([True, False], [True, False]), key=trial))


def decode(rig: Rig, precision: str) -> Outcome:
    file = convert(real_gpt2(), precision, rig.scratch / "gpt2.gguf")
    openings = list(islice(cycle(OPENINGS), 1 + (rig.pairs or PAIRS)))
    with closing(fastest(file, rig.threads)) as llama, rig.gpt2(precision) as sbox:
        pairs = race(openings, lambda o: write(sbox, o), lambda o: write_with_llama(llama, o))[1:]
    file.unlink()

    model, tokenizer = tuned.gpt2()
    agreements = []
    for side, name in enumerate(["sbox", "llama.cpp"]):
        marks = []
        for opening, pair in zip(openings[1:], pairs, strict=True):
            tokens = torch.tensor(tokenizer.encode(opening).ids + pair[side].result)
            with torch.inference_mode():
                marks += (model(tokens[None, :-1]).logits[0].argmax(1) == tokens[1:]).tolist()
        what = f"tokens of {name} are float32's choice"
        agreements.append(mostly(what, marks, LEAST_LIKELIEST[precision]))
    return Outcome(pairs, ", ".join(agreements), weight_bytes=BYTES[precision] * cost.WEIGHTS)


def float32(rig: Rig) -> Outcome:
    return decode(rig, "float32")


def int8(rig: Rig) -> Outcome:
    return decode(rig, "int8")
