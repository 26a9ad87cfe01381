"""Set sbox's picks and speed on HellaSwag beside lm-evaluation-harness's, on GPT-2.

The harness is timed on its scoring alone, with its model loaded and at each batch size given.
sbox is timed as a whole process.
"""

import argparse
import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks.hellaswag.utils import process_docs

from peer import real_gpt2


class Rows(list[dict[str, Any]]):
    """As much of a dataset as the harness's preparation needs."""

    def map(self, prepare: Callable[[dict[str, Any]], dict[str, Any]]) -> "Rows":
        return Rows(prepare(row) for row in self)


def harness(rows: Rows, batch: int) -> tuple[np.ndarray, float]:
    model = HFLM(str(real_gpt2()), device="cpu", dtype="float32", batch_size=batch)
    pairs = [(row["query"], " " + choice) for row in rows for choice in row["choices"]]
    requests = [Instance("loglikelihood", {}, pair, i) for i, pair in enumerate(pairs)]
    start = time.perf_counter()
    scores = [score for score, _ in model.loglikelihood(requests, disable_tqdm=True)]
    return np.reshape(scores, (len(rows), -1)), time.perf_counter() - start


def main(file: Path, sbox: Path, limit: int, batch: list[int]) -> None:
    rows = Rows(json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()[:limit])
    if "query" not in rows[0]:
        rows = process_docs(rows)
    command = [str(sbox), "eval", "hellaswag", str(file), "--rows", f"--limit={limit}"]
    start = time.perf_counter()
    picks = [json.loads(line) for line in subprocess.check_output(command).splitlines()]
    ours = time.perf_counter() - start
    gold, lengths = [row["gold"] for row in rows], [list(map(len, row["choices"])) for row in rows]
    for size in batch:
        scores, theirs = harness(rows, size)
        print(f"batch {size}: {len(rows)} rows in {theirs:.1f} s; sbox {ours:.1f} s", end="")
        print(f", {theirs / ours:.2f} times as fast")
        for name, key, values in (
            ("acc", "pick", scores),
            ("acc_norm", "pick_norm", scores / lengths),
        ):
            best, own = values.argmax(axis=1), np.array([pick[key] for pick in picks])
            print(f"  {name} {np.mean(best == gold):.4f}, sbox {np.mean(own == gold):.4f}", end="")
            print(f", the same ending in {np.mean(best == own):.2%}")
        gap = np.abs(scores - [pick["logprobs"] for pick in picks]).max()
        print(f"  log-probabilities differ by at most {gap:.1e}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--sbox", type=Path, default=Path("sbox").absolute())
    parser.add_argument("--limit", type=int, default=1000)
    parser.add_argument("--batch", type=int, nargs="+", default=[8])
    main(**vars(parser.parse_args()))
