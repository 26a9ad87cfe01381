"""Measure sbox: its memory's accuracy, its memory at scale, and its speed against peers."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import memory
from lineup import NAMES
from program import REPOSITORY, Box, build

SUITES = ["accuracy", "scale", "speed"]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="just bench", description=__doc__)
    parser.add_argument(
        "data",
        nargs="?",
        type=Path,
        default=os.environ.get("SBOX_DATA"),
        help="a folder of public data with facts/, locomo/ and text/ (default $SBOX_DATA)",
    )
    parser.add_argument("--only", action="append", choices=SUITES, help="may be repeated")
    parser.add_argument("--ablate", action="store_true", help="also switch parts of retrieval off")
    parser.add_argument(
        "--row", action="append", choices=NAMES, help="a row of speed alone; may be repeated"
    )
    parser.add_argument("--pairs", type=int, help="timed turns for each side (default: by row)")
    parser.add_argument(
        "--text",
        type=Path,
        help="for perplexity (default: the data's text/wikitext2-valid.txt, or our own prose)",
    )
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if (arguments.pairs is not None and arguments.pairs < 2) or arguments.threads < 1:
        parser.error("--pairs must be at least 2, and --threads at least 1")
    if arguments.data and not all((arguments.data / s).is_dir() for s in ("facts", "locomo")):
        parser.error(f"{arguments.data} lacks the folder facts or locomo")
    if arguments.text is None:
        public = arguments.data and arguments.data / "text" / "wikitext2-valid.txt"
        own = REPOSITORY / "curricula" / "prose.txt"
        arguments.text = public if public and public.is_file() else own
    if not arguments.text.is_file() or not arguments.text.stat().st_size:
        parser.error(f"{arguments.text} is not a file with text in it")
    return arguments


def main() -> None:
    arguments = parse()
    suites = [*(arguments.only or []), *(["speed"] if arguments.row else [])] or SUITES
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
            from rig import Rig

            stepper = build("./testdata/peers/stepper", scratch)
            rig = Rig(scratch, binary, stepper, arguments.threads, arguments.pairs)
            speed.compare(rig, arguments.row or NAMES, arguments.text)


if __name__ == "__main__":
    main()
