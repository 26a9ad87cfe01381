"""Set a pretraining beside PyTorch's, from the same initial weights and on the same batches."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoTokenizer, GPT2LMHeadModel


def follow(folder: Path, batches: list[dict[str, Any]], rows: int) -> tuple[list[float], float]:
    """Train the model in a folder, in passes of so many rows. Return its losses and seconds."""
    train = json.loads((folder / "pretraining.json").read_text())["recipe"]["train"]
    # This is the same activation, in PyTorch's fused form.
    model = GPT2LMHeadModel.from_pretrained(folder, activation_function="gelu_pytorch_tanh")
    groups: list[dict[str, Any]] = [
        {"params": [p for p in model.parameters() if p.dim() > 1]},
        {"params": [p for p in model.parameters() if p.dim() == 1], "weight_decay": 0.0},
    ]
    adam = torch.optim.AdamW(
        groups, betas=tuple(train["betas"]), weight_decay=train["weight_decay"], fused=True
    )
    losses, start = [], time.perf_counter()
    for batch in batches:
        tokens, total = torch.tensor(batch["rows"]), 0.0
        adam.zero_grad()
        for some in tokens.split(rows):
            logits = model(some[:, :-1], use_cache=False).logits
            loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), some[:, 1:].flatten())
            loss = loss * len(some) / len(tokens)
            loss.backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(model.parameters(), train["clip"] or float("inf"))
        for group in adam.param_groups:
            group["lr"] = batch["learning_rate"]
        adam.step()
        losses.append(total)
    return losses, time.perf_counter() - start


def main(recipe: Path, sbox: Path, var: list[str], until: int, tolerance: float) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "model"

        def ask(*words: str | Path) -> list[Any]:
            lines = subprocess.check_output([sbox, *words, "--json", "--log-level", "warn"])
            return [json.loads(line) for line in lines.splitlines()]

        def pretrain(*flags: str) -> list[Any]:
            variables = [f"--var={assignment}" for assignment in var]
            return ask("pretrain", recipe, *variables, "--out", folder, "--device=cpu", *flags)

        batches = pretrain("--batches", f"--until={until}")
        pretrain("--until=0")
        tokens = sum(len(row) - 1 for batch in batches for row in batch["rows"])
        # PyTorch gets the faster of sbox's pass and one for the whole batch.
        sizes = {json.loads((folder / "pretraining.json").read_text())["micro_batch"]}
        sizes.add(len(batches[0]["rows"]))
        best = min(sizes, key=lambda rows: min(follow(folder, batches[:8], rows)[1] for _ in "ab"))
        theirs, seconds = follow(folder, batches, best)
        speed = pretrain("--resume", f"--until={until}")[0]["tokens_per_second"]
        ours = json.loads((folder / "pretraining.json").read_text())["losses"]

        text = "The café opens"
        ids = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt").input_ids
        logits = GPT2LMHeadModel.from_pretrained(folder)(ids).logits[0, -1]
        written = ask("generate", text, "--model", folder, "--max-tokens=1")[0]["tokens"][0]
        loaded = abs(logits.log_softmax(0)[written["id"]].item() - written["logprob"])

    gaps = np.abs(np.subtract(ours, theirs))
    for step in sorted({1, *np.linspace(0, len(ours), 11, dtype=int)[1:]} - {0}):
        print(f"step {step}: {ours[step - 1]:.4f}, PyTorch {theirs[step - 1]:.4f}")
    print(f"the losses differ by {gaps.mean():.1e} on average, and by at most {gaps.max():.1e}")
    print(f"{speed:.0f} tokens a second, PyTorch {tokens / seconds:.0f} in passes of {best} rows")
    print(f"loaded in Transformers, the model's log-probability differs by {loaded:.1e}")
    if gaps.max() > tolerance or loaded > 1e-3:
        raise SystemExit("they differ by too much")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("--sbox", type=Path, default=Path("sbox").absolute())
    parser.add_argument("--var", action="append", default=[])
    parser.add_argument("--until", type=int, default=1_000_000)
    parser.add_argument("--tolerance", type=float, default=0.05)
    main(**vars(parser.parse_args()))
