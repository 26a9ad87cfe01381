"""Time two sides in alternation, and describe the outcome."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from rig import Timed

Work = TypeVar("Work")
Pair = tuple[Timed, Timed]

# Both sides' idle threads spin for a moment, which would slow the other's turn.
SETTLE_SECONDS = 0.2


@dataclass(frozen=True)
class Outcome:
    """A row's timed pairs, sbox first in each."""

    pairs: list[Pair]
    agreement: str
    # What sbox must do in each pair: arithmetic, or else bytes of weights to read.
    flops: Sequence[int] = ()
    weight_bytes: int = 0
    # A row that counts items in a turn is shown as items a second, and any other as a time.
    items: int = 0


def timed(work: Callable[[], object]) -> Timed:
    start = time.perf_counter()
    result = work()
    return Timed(time.perf_counter() - start, result)


def race(
    works: Sequence[Work], ours: Callable[[Work], Timed], theirs: Callable[[Work], Timed]
) -> list[Pair]:
    """Give each piece of work to both sides, which take turns to go first."""
    pairs = []
    for i, work in enumerate(works):
        turns = {}
        for side in (ours, theirs) if i % 2 else (theirs, ours):
            time.sleep(SETTLE_SECONDS)
            turns[side] = side(work)
        pairs.append((turns[ours], turns[theirs]))
    return pairs


def within(what: str, differences: Sequence[float], tolerance: float) -> str:
    """Fail unless every difference is a number within the tolerance."""
    for difference in differences:
        if not abs(difference) <= tolerance:
            raise SystemExit(f"{what} differ by {abs(difference):.1e}, more than {tolerance}")
    return f"{what} within {max(map(abs, differences)):.0e}"


def mostly(what: str, marks: Sequence[bool], least: float) -> str:
    """Fail unless at least a share of the marks are true."""
    text = f"{sum(marks)} of {len(marks)} {what}"
    if not marks or sum(marks) < least * len(marks):
        raise SystemExit(f"only {text}, which is under {least:.0%}")
    return text
