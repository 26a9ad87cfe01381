"""Time sbox against its peers, and print Markdown. docs/performance.md gives the method."""

import statistics
import subprocess
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import llama_cpp

import machine
import precision
import tuned
from lineup import ROWS, Entry
from peer import real_gpt2
from race import Outcome
from rig import Rig, described

PACKAGES = ["torch", "transformers", "peft", "sentence-transformers", "llama-cpp-python"]
COLUMNS = ["Work", "Peer", "sbox", "Peer's", "Ratio", "Quartiles", "Target", "Share of peak"]


def figure(seconds: list[float], items: int) -> str:
    median = statistics.median(seconds)
    if items:
        return f"{items / median:.{1 if items / median < 100 else 0}f}/s"
    return f"{median:.2f} s" if median >= 1 else f"{1000 * median:.3g} ms"


def share(rig: Rig, outcome: Outcome, seconds: list[float], flops: float) -> str:
    if size := outcome.weight_bytes:
        bandwidth = machine.peak(rig, size)
        return f"{size / statistics.median(seconds) / bandwidth:.0%} of {bandwidth / 1e9:.0f} GB/s"
    if not outcome.flops:
        return ""
    rate = statistics.median(f / s for f, s in zip(outcome.flops, seconds, strict=True))
    return f"{rate / flops:.0%} of {flops / 1e9:.0f} GFLOP/s"


def cells(rig: Rig, entry: Entry, outcome: Outcome, flops: float) -> list[str]:
    ours, theirs = ([pair[side].seconds for pair in outcome.pairs] for side in (0, 1))
    ratios = [b / a for a, b in zip(ours, theirs, strict=True)]
    low, ratio, high = statistics.quantiles(ratios, n=4, method="inclusive")
    target = (
        f"{entry.target}, {'met' if ratio >= entry.target else 'short'}" if entry.target else ""
    )
    figures = [figure(ours, outcome.items), figure(theirs, outcome.items)]
    ratios_text = [f"{ratio:.2f}", f"{low:.2f} to {high:.2f}", target]
    return [entry.work, entry.peer, *figures, *ratios_text, share(rig, outcome, ours, flops)]


def setting(rig: Rig, products: str) -> str:
    with rig.start() as sbox:
        kernels = sbox.ask(Open={"Folder": described(real_gpt2())}).result["kernels"]
    go = subprocess.check_output(["go", "version", str(rig.stepper)], text=True).split(": ")[-1]
    features = llama_cpp.llama_print_system_info().decode().removeprefix("CPU :").split("|")
    built = " ".join(feature.split()[0] for feature in features if feature.strip())
    return (
        f"{machine.name()}; {rig.threads} threads. sbox: {go.strip()}, {kernels} kernels. "
        f"Peers: {', '.join(f'{name} {version(name)}' for name in PACKAGES)}. "
        f"PyTorch multiplies with {products}, and llama.cpp is built with {built}."
    )


def compare(rig: Rig, names: list[str], text: Path) -> None:
    print(setting(rig, tuned.prepare(rig.threads)), end="\n\n")
    if entries := {name: entry for name, entry in ROWS.items() if name in names}:
        print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
        flops, notes = machine.peak(rig), []
        for name, entry in entries.items():
            outcome = getattr(import_module(f"rows.{entry.module}"), entry.function)(rig)
            # A busy moment can only lower a measured peak, so the best so far is kept.
            flops = max(flops, machine.peak(rig))
            print(f"| {' | '.join(cells(rig, entry, outcome, flops))} |")
            notes.append(f"- `{name}`, {len(outcome.pairs)} pairs: {outcome.agreement}.")
        print("", *notes, "", sep="\n")
    if "precision" in names:
        precision.compare(rig, text)
