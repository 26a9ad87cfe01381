"""Reading one long prompt, up to the first token after it, against PyTorch."""

import random

import torch

import cost
import tuned
import workload
from race import Outcome, mostly, race, timed, within
from rig import Rig, Timed

LENGTH, WARM_UP, PAIRS = 512, 2, 10
TOLERANCE = 1e-3


def prefill(rig: Rig) -> Outcome:
    (model, tokenizer), draws = tuned.gpt2(), random.Random(0)
    count = WARM_UP + (rig.pairs or PAIRS)
    texts = [workload.passage(tokenizer, LENGTH, draws) for _ in range(count)]

    @torch.inference_mode()
    def read(text: str) -> dict[str, float]:
        logits = model(torch.tensor([tokenizer.encode(text).ids]), logits_to_keep=1).logits
        logprob, token = logits[0, -1].log_softmax(0).max(0)
        return {"id": int(token), "logprob": float(logprob)}

    with rig.gpt2() as sbox:

        def ours(text: str) -> Timed:
            turn = sbox.ask(Generate=[{"text": text, "max_tokens": 1}])
            if (length := turn.result[0]["prompt_tokens"]) != LENGTH:
                raise SystemExit(f"the prompt has {length} tokens")
            return Timed(turn.seconds, turn.result[0]["tokens"][0])

        pairs = race(texts, ours, lambda text: timed(lambda: read(text)))[WARM_UP:]
    tokens = mostly("tokens identical", [a.result["id"] == b.result["id"] for a, b in pairs], 1)
    differences = [a.result["logprob"] - b.result["logprob"] for a, b in pairs]
    agreement = f"{tokens}, {within('log-probabilities', differences, TOLERANCE)}"
    return Outcome(pairs, agreement, [cost.forward([(range(LENGTH), 1)])] * len(pairs))
