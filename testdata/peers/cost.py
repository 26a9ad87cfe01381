"""The least that sbox must compute or read for GPT-2.

Attention, adapters and padding are left out, and a shared prefix counts once, so a share of the
machine's peak is never overstated.
"""

from collections.abc import Sequence

WIDTH, BLOCKS, VOCABULARY = 768, 12, 50257
QKV, BLOCK, HEAD = 3 * WIDTH**2, 12 * WIDTH**2, VOCABULARY * WIDTH
WEIGHTS = BLOCKS * BLOCK + HEAD

# The tokens that are read, and after how many of the last ones a token is predicted.
Reading = tuple[Sequence[int], int]


def counts(rows: Sequence[Reading]) -> tuple[int, int]:
    """Count the distinct prefixes, and those of them after which a token is predicted."""
    nodes: dict[tuple[int, int], int] = {}
    outputs = set()
    for tokens, predictions in rows:
        node = -1
        for i, token in enumerate(tokens):
            node = nodes.setdefault((node, token), len(nodes))
            if i >= len(tokens) - predictions:
                outputs.add(node)
    return len(nodes), len(outputs)


def forward(rows: Sequence[Reading]) -> int:
    """Return FLOPs. Only outputs go on past the last block's attention."""
    nodes, outputs = counts(rows)
    return 2 * (nodes * ((BLOCKS - 1) * BLOCK + QKV) + outputs * (BLOCK - QKV + HEAD))


def step(rows: Sequence[Reading]) -> int:
    """Return FLOPs. The backward pass meets every weight again but the first projection's."""
    return 2 * forward(rows) - 2 * counts(rows)[0] * QKV
