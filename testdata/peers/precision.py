"""Compare sbox's precisions with one another: perplexity, decoding speed and memory."""

import math
import statistics
import time
from contextlib import ExitStack
from itertools import cycle, islice, pairwise
from pathlib import Path

from tokenizers import Tokenizer

from peer import real_gpt2
from race import SETTLE_SECONDS
from rig import Rig
from rows.decoding import OPENINGS, write

PRECISIONS = ["float32", "bfloat16", "int8"]
# A window leaves room for the start token, and for a cut that changes the tokens beside it.
WINDOW, WINDOWS, TURNS = 1000, 6, 3


def windows(file: Path) -> list[dict[str, str]]:
    """Cut the start of a text into examples, each read as the start of a document."""
    text = file.read_text(encoding="utf-8")
    offsets = Tokenizer.from_file(str(real_gpt2() / "tokenizer.json")).encode(text).offsets
    cuts = [start for start, _ in offsets[::WINDOW]] + [len(text)]
    return [{"answer": text[a:b]} for a, b in pairwise(cuts[: WINDOWS + 1])]


def megabytes(size: int | None) -> str:
    return "" if size is None else f"{size / 1e6:.0f} MB"


def compare(rig: Rig, file: Path) -> None:
    examples = windows(file)
    with ExitStack() as stack:
        models = {name: stack.enter_context(rig.gpt2(name)) for name in PRECISIONS}
        seconds: dict[str, list[float]] = {name: [] for name in models}
        for opening in islice(cycle(OPENINGS), 1 + (rig.pairs or TURNS)):
            for name, sbox in models.items():
                time.sleep(SETTLE_SECONDS)
                seconds[name].append(write(sbox, opening).seconds)
        print("| Precision | Perplexity | Change | Decoding | Peak memory | After scoring too |")
        print("|---|---|---|---|---|---|")
        perplexities = []
        for name, sbox in models.items():
            decoding = megabytes(sbox.peak_bytes())
            scores = [t["logprob"] for w in sbox.ask(Score=examples).result for t in w["targets"]]
            perplexities.append(perplexity := math.exp(-statistics.fmean(scores)))
            print(
                f"| {name} | {perplexity:.3f} | {perplexity / perplexities[0] - 1:+.2%} "
                f"| {1 / statistics.median(seconds[name][1:]):.0f} tokens/s "
                f"| {decoding} | {megabytes(sbox.peak_bytes())} |"
            )
    print(f"\nPerplexity is over the first {len(scores):,} tokens of {file.name}.")
