"""Name the machine, and measure its limits."""

import os
import platform
import re
import subprocess
from pathlib import Path

from rig import Rig


def peak(rig: Rig, size: int = 0) -> float:
    """Return the best FLOPs a second or, given a buffer's size, the best bytes read a second."""
    binary = rig.scratch / "peak"
    if not binary.exists():
        flags = ["-O3", "-march=native", "-ffp-contract=fast", "-fopenmp"]
        source = Path(__file__).with_name("peak.c")
        subprocess.run(["cc", *flags, str(source), "-o", str(binary)], check=True)
    environment = {**os.environ, "OMP_NUM_THREADS": str(rig.threads)}
    return float(subprocess.check_output([str(binary), str(size)], env=environment))


def name() -> str:
    file = Path("/proc/cpuinfo")
    pattern = r"cpu family\s*: (\d+)\nmodel\s*: (\d+)\nmodel name\s*: (.+)"
    found = file.exists() and re.search(pattern, file.read_text())
    cpu = f"{found[3]} (family {found[1]}, model {found[2]})" if found else platform.machine()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return f"{cpu}, {os.cpu_count()} CPUs, {memory:.0f} GiB, {platform.system()}"
