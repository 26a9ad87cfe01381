"""What every row of the speed benchmark is given: settings, and sbox's engine in a process."""

import hashlib
import json
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from peer import real_gpt2


@dataclass(frozen=True)
class Timed:
    seconds: float
    result: Any


@dataclass(frozen=True)
class Stepper:
    """A running stepper, whose source lists the requests."""

    process: "subprocess.Popen[str]"

    def ask(self, **request: object) -> Timed:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        if not (line := self.process.stdout.readline()):
            raise SystemExit("sbox stopped; its error is above")
        return Timed(**json.loads(line))

    def peak_bytes(self) -> int | None:
        """Return the peak resident memory so far, where the system tells it."""
        status = Path(f"/proc/{self.process.pid}/status")
        found = status.exists() and re.search(r"VmHWM:\s*(\d+)", status.read_text())
        return 1024 * int(found[1]) if found else None


@cache
def described(folder: Path) -> dict[str, object]:
    """Return a folder as sbox's ports.ModelFolder."""
    digests = {}
    for path in [*folder.rglob("*.json"), folder / "model.safetensors"]:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        digests[path.relative_to(folder).as_posix()] = digest
    return {"Path": str(folder), "SHA256": digests}


@dataclass(frozen=True)
class Rig:
    scratch: Path
    sbox: Path
    stepper: Path
    threads: int
    # None leaves the number of timed pairs to each row.
    pairs: int | None

    @contextmanager
    def start(self) -> Iterator[Stepper]:
        environment, pipe = {**os.environ, "GOMAXPROCS": str(self.threads)}, subprocess.PIPE
        with subprocess.Popen(
            self.stepper, stdin=pipe, stdout=pipe, text=True, env=environment
        ) as process:
            yield Stepper(process)

    @contextmanager
    def gpt2(self, precision: str = "float32") -> Iterator[Stepper]:
        with self.start() as sbox:
            info = sbox.ask(Open={"Folder": described(real_gpt2()), "Precision": precision}).result
            if info["precision"] != precision:
                raise SystemExit(f"sbox opened the model in {info['precision']}, not {precision}")
            yield sbox
