"""From a process's start to its first token: sbox generate against a Transformers script."""

import json
import os
import subprocess
import sys
import time

from peer import real_gpt2
from program import REPOSITORY
from race import Outcome, mostly, race
from rig import Rig, Timed

TEXT, PAIRS = "The lighthouse keeper counted the", 5


def first_line(rig: Rig, *command: object) -> Timed:
    """Time a command, offline, until it prints a line of JSON. Its exit is not timed."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("SBOX_")}
    environment |= {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    environment |= dict.fromkeys(["GOMAXPROCS", "OMP_NUM_THREADS"], str(rig.threads))
    words = list(map(str, command))
    start = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE, env=environment) as process:
        assert process.stdout
        line = process.stdout.readline()
        seconds = time.perf_counter() - start
    if process.returncode:
        raise SystemExit(f"{' '.join(words)} failed; its error is above")
    return Timed(seconds, json.loads(line))


def start(rig: Rig) -> Outcome:
    folder, script = real_gpt2(), REPOSITORY / "testdata" / "peers" / "first_token.py"
    model = os.environ.get("SBOX_GPT2") or "openai-community/gpt2"
    flags = ["--model", model, "--max-tokens", 1, "--json", "--log-level", "warn"]
    # The first pair warms the page cache. -I hides the benchmark's own packages, of which
    # Transformers would import SciPy.
    pairs = race(
        [TEXT] * (1 + (rig.pairs or PAIRS)),
        lambda text: first_line(rig, rig.sbox, "generate", text, *flags),
        lambda text: first_line(rig, sys.executable, "-I", script, folder, text),
    )[1:]
    same = [a.result["tokens"][0]["id"] == b.result for a, b in pairs]
    return Outcome(pairs, mostly("tokens identical", same, 1))
