"""Time a LoRA step on real GPT-2 in sbox and in PyTorch with PEFT, in alternation.

Both start from one adapter and take the same batches, so their losses must agree at every step.
The command fails if they do not. docs/performance.md gives the method.
"""

import base64
import hashlib
import json
import os
import random
import re
import statistics
import subprocess
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from peft import set_peft_model_state_dict
from tokenizers import Tokenizer

from peer import Example, adapt, load, real_gpt2
from program import build

ROWS, LENGTH, TARGETS = 8, 24, 8
RANK, ALPHA = 8, 16
LEARNING_RATE, WEIGHT_DECAY, CLIP = 3e-4, 0.01, 1.0
WARM_UP = 3
LOSS_TOLERANCE = 1e-3
# Both sides' idle threads spin for a moment, which would slow the other's turn.
SETTLE_SECONDS = 0.25


@dataclass(frozen=True)
class Step:
    seconds: float
    loss: float


class Sbox:
    """A running stepper."""

    def __init__(self, process: "subprocess.Popen[str]", folder: Path) -> None:
        self.process = process
        digests = {}
        for name in ("config.json", "model.safetensors", "tokenizer.json"):
            with (folder / name).open("rb") as file:
                digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
        reply = self.ask(
            {
                "Folder": {"Path": str(folder), "SHA256": digests},
                "LoRA": {"rank": RANK, "alpha": ALPHA},
                "Optimizer": {"weight_decay": WEIGHT_DECAY, "clip": CLIP},
                "LearningRate": LEARNING_RATE,
            }
        )
        self.adapter = base64.b64decode(reply["adapter"])
        self.kernels = str(reply["kernels"])

    def ask(self, request: object) -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        if not (line := self.process.stdout.readline()):
            raise SystemExit("sbox stopped; its error is above")
        return dict(json.loads(line))

    def step(self, rows: list[list[str]]) -> Step:
        batch = [Example("".join(row[:-TARGETS]), "".join(row[-TARGETS:])) for row in rows]
        return Step(**self.ask([asdict(example) for example in batch]))


class Peer:
    """PyTorch with its fused attention, GELU and AdamW, and logits for the targets only."""

    def __init__(self, folder: Path, adapter: bytes) -> None:
        model, self.tokenizer = load(folder, activation="gelu_pytorch_tanh")
        self.model = adapt(model, RANK, ALPHA)
        set_peft_model_state_dict(self.model, safetensors.torch.load(adapter))
        self.trainable = [p for p in self.model.parameters() if p.requires_grad]
        self.optimizer = torch.optim.AdamW(
            self.trainable, LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True
        )

    def step(self, rows: list[list[str]]) -> Step:
        tokens = torch.tensor([self.tokenizer.encode("".join(row)).ids for row in rows])
        if tokens.shape != (ROWS, LENGTH):
            raise SystemExit(f"the batch has the shape {tokens.shape}")
        start = time.perf_counter()
        self.optimizer.zero_grad()
        logits = self.model(tokens[:, :-1], logits_to_keep=TARGETS, use_cache=False).logits
        loss = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1), tokens[:, -TARGETS:].flatten()
        )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.trainable, CLIP)
        self.optimizer.step()
        return Step(time.perf_counter() - start, loss.item())


def whole_words(tokenizer: Tokenizer) -> list[str]:
    """Return the words that are one token each, with their leading space."""
    texts = (tokenizer.decode([i]) for i in range(tokenizer.get_vocab_size()))
    return [t for t in texts if re.fullmatch(" [a-z]+", t) and len(tokenizer.encode(t)) == 1]


def race(sbox: Sbox, peer: Peer, pairs: int) -> list[tuple[Step, Step]]:
    """Step both on fresh batches in which no word repeats, so that no prefix is shared."""
    words, draws = whole_words(peer.tokenizer), random.Random(0)
    results = []
    for i in range(WARM_UP + pairs):
        chosen = draws.sample(words, ROWS * LENGTH)
        rows = [chosen[row * LENGTH : (row + 1) * LENGTH] for row in range(ROWS)]
        steps: dict[Sbox | Peer, Step] = {}
        order: list[Sbox | Peer] = [sbox, peer] if i % 2 else [peer, sbox]
        for side in order:
            time.sleep(SETTLE_SECONDS)
            steps[side] = side.step(rows)
        ours, theirs = steps[sbox], steps[peer]
        if not abs(ours.loss - theirs.loss) <= LOSS_TOLERANCE:
            raise SystemExit(f"step {i + 1}: sbox's loss is {ours.loss}, PyTorch's {theirs.loss}")
        results.append((ours, theirs))
    return results[WARM_UP:]


def spread(values: list[float], digits: int) -> str:
    low, median, high = (f"{q:.{digits}f}" for q in statistics.quantiles(values, n=4))
    extremes = f"{min(values):.{digits}f} to {max(values):.{digits}f}"
    return f"median {median}, quartiles {low} to {high}, range {extremes}"


def compare(scratch: Path, pairs: int, threads: int) -> None:
    torch.set_num_threads(threads)
    folder, stepper = real_gpt2(), build("./testdata/peers/stepper", scratch)
    environment, pipe = {**os.environ, "GOMAXPROCS": str(threads)}, subprocess.PIPE
    with subprocess.Popen(stepper, stdin=pipe, stdout=pipe, text=True, env=environment) as run:
        sbox = Sbox(run, folder)
        results = race(sbox, Peer(folder, sbox.adapter), pairs)

    print(f"LoRA step, {ROWS} x {LENGTH} tokens, {threads} threads, {len(results)} pairs")
    for name, values, digits in [
        (f"sbox ({sbox.kernels}), ms", [1000 * ours.seconds for ours, _ in results], 0),
        (f"PyTorch {torch.__version__}, ms", [1000 * theirs.seconds for _, theirs in results], 0),
        ("sbox's speed / PyTorch's", [b.seconds / a.seconds for a, b in results], 2),
    ]:
        print(f"{name:<28}{spread(values, digits)}")
    print(f"The losses differ by at most {max(abs(a.loss - b.loss) for a, b in results):.1e}.")
