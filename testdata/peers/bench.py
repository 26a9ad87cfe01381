"""Measure sbox: its memory's accuracy, its memory at scale, and its speed against peers."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import memory
from program import Box, build

SUITES = ["accuracy", "scale", "speed"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="just bench", description=__doc__)
    parser.add_argument(
        "data",
        nargs="?",
        type=Path,
        default=os.environ.get("SBOX_DATA"),
        help="a folder of public data with facts/ and locomo/ (default $SBOX_DATA)",
    )
    parser.add_argument("--only", action="append", choices=SUITES, help="may be repeated")
    parser.add_argument("--ablate", action="store_true", help="also switch parts of retrieval off")
    parser.add_argument("--pairs", type=int, default=20, help="timed turns for each side")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if arguments.pairs < 4 or arguments.threads < 1:
        parser.error("--pairs must be at least 4, and --threads at least 1")
    if arguments.data and not all((arguments.data / s).is_dir() for s in ("facts", "locomo")):
        parser.error(f"{arguments.data} lacks the folder facts or locomo")
    suites = arguments.only or SUITES
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        binary = build("./cmd/sbox", scratch)

        def new_box(name: str) -> Box:
            return Box(binary, scratch / f"{name}.box")

        if "accuracy" in suites:
            memory.accuracy(new_box, arguments.data, arguments.ablate)
        if "scale" in suites:
            memory.scale(new_box, scratch)
        if "speed" in suites:
            # A child's peak memory starts from its parent's, so PyTorch is loaded last.
            import speed

            speed.compare(scratch, arguments.pairs, arguments.threads)


if __name__ == "__main__":
    main()
