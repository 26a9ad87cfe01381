"""Embedding with MiniLM against sentence-transformers, which sorts its texts by length."""

import numpy as np
from sentence_transformers import SentenceTransformer

import workload
from encoders import real
from race import Outcome, race, timed, within
from rig import Rig, Timed, described

SENTENCES, WARM_UP_SENTENCES, PAIRS, BATCH = 5000, 500, 3, 64
# The weights of MiniLM's projections, which every token meets.
WEIGHTS = 6 * 12 * 384**2
TOLERANCE = 1e-4


def embed(rig: Rig) -> Outcome:
    folder, texts = real("sentence-transformers/all-MiniLM-L6-v2"), workload.sentences(SENTENCES)
    model = SentenceTransformer(str(folder), device="cpu")

    def theirs(texts: list[str]) -> Timed:
        return timed(lambda: model.encode(texts, batch_size=BATCH))

    with rig.start() as sbox:
        sbox.ask(OpenEmbedder=described(folder))
        works = [texts[:WARM_UP_SENTENCES]] + [texts] * (rig.pairs or PAIRS)
        pairs = race(works, lambda texts: sbox.ask(Embed=texts), theirs)[1:]
    # Both sides' vectors have length 1.
    cosines = [(np.array([e["Vector"] for e in a.result]) * b.result).sum(1) for a, b in pairs]
    agreement = within("cosines and 1", (1 - np.concatenate(cosines)).tolist(), TOLERANCE)
    flops = [2 * WEIGHTS * sum(e["Tokens"] for e in a.result) for a, _ in pairs]
    return Outcome(pairs, agreement, flops, items=SENTENCES)
