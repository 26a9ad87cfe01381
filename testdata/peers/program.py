"""Build sbox, and run it as a user would."""

import json
import os
import subprocess
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]

Row = dict[str, Any]


def build(package: str, into: Path) -> Path:
    """Build a Go command into a folder, and return its path."""
    binary = into / Path(package).name
    environment = {"GOEXPERIMENT": "simd", **os.environ}
    command = ["go", "build", "-o", str(binary), package]
    subprocess.run(command, cwd=REPOSITORY, env=environment, check=True)
    return binary


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]


def write_rows(path: Path, rows: Iterable[Row]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


@dataclass(frozen=True)
class Run:
    """What one command printed, and what it took."""

    rows: list[Row]
    # When each row came, and when the process ended, in seconds from its start.
    arrivals: list[float]
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Box:
    binary: Path
    folder: Path

    def run(self, *arguments: str | Path) -> Run:
        """Run a command on the box. A warning fails it, since a missing model is only that."""
        command = [self.binary, *arguments, "--box", self.folder, "--json", "--log-level", "warn"]
        environment = {k: v for k, v in os.environ.items() if not k.startswith("SBOX_")}
        log = self.folder.with_suffix(".log")
        rows, arrivals = [], []
        start = time.perf_counter()
        with (
            log.open("w") as errors,
            subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=errors, env=environment
            ) as process,
        ):
            assert process.stdout
            for line in process.stdout:
                arrivals.append(time.perf_counter() - start)
                rows.append(json.loads(line))
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - start
        if process.returncode or "going on without" in log.read_text():
            raise SystemExit(f"sbox {arguments[0]} failed:\n{log.read_text()}")
        kilobytes = os.uname().sysname != "Darwin"
        return Run(rows, arrivals, seconds, usage.ru_maxrss * (1024 if kilobytes else 1))
