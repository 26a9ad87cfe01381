"""LoRA steps against PyTorch with PEFT. Both start from one adapter and take the same batches."""

import base64
import random
import re
from dataclasses import asdict

import safetensors.torch
import torch
from peft import set_peft_model_state_dict
from torch.nn.utils.rnn import pad_sequence

import cost
import tuned
import workload
from peer import Example, adapt, encode
from race import Outcome, race, timed, within
from rig import Rig, Stepper, Timed

ROWS, LENGTH, TARGETS = 8, 24, 8
RANK, ALPHA = 8, 16
LEARNING_RATE, WEIGHT_DECAY, CLIP = 3e-4, 0.01, 1.0
WARM_UP, PAIRS = 4, 20
LOSS_TOLERANCE = 1e-3


class Peer:
    """PyTorch with its fused AdamW, and logits for the targets only."""

    def __init__(self, sbox: Stepper) -> None:
        lora = {"rank": RANK, "alpha": ALPHA}
        optimizer = {"weight_decay": WEIGHT_DECAY, "clip": CLIP}
        adapter = base64.b64decode(sbox.ask(Train={"LoRA": lora, "Optimizer": optimizer}).result)
        self.model, self.tokenizer = tuned.gpt2()
        set_peft_model_state_dict(adapt(self.model, RANK, ALPHA), safetensors.torch.load(adapter))
        self.trainable = [p for p in self.model.parameters() if p.requires_grad]
        self.optimizer = torch.optim.AdamW(
            self.trainable, LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True
        )

    def encode(self, batch: list[Example]) -> list[tuple[list[int], int]]:
        return [encode(self.tokenizer, example, tuned.END) for example in batch]

    def step(self, batch: list[Example]) -> Timed:
        rows = self.encode(batch)
        # No token attends to padding on its right, so attention needs no mask.
        tokens = pad_sequence([torch.tensor(row) for row, _ in rows], batch_first=True)
        marks = [torch.arange(len(row)) >= len(row) - targets for row, targets in rows]
        return timed(lambda: self.update(tokens, pad_sequence(marks, batch_first=True)))

    def update(self, tokens: torch.Tensor, scored: torch.Tensor) -> float:
        self.optimizer.zero_grad()
        states = self.model.transformer(tokens[:, :-1], use_cache=False).last_hidden_state
        logits = self.model.lm_head(states[scored[:, 1:]])
        loss = torch.nn.functional.cross_entropy(logits, tokens[scored])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.trainable, CLIP)
        self.optimizer.step()
        return loss.item()


def compare(sbox: Stepper, peer: Peer, batches: list[list[Example]], items: int = 0) -> Outcome:
    def ours(batch: list[Example]) -> Timed:
        return sbox.ask(Step={"Batch": list(map(asdict, batch)), "LearningRate": LEARNING_RATE})

    pairs = race(batches, ours, peer.step)
    agreement = within("losses", [a.result - b.result for a, b in pairs], LOSS_TOLERANCE)
    flops = [cost.step([(row[:-1], n) for row, n in peer.encode(batch)]) for batch in batches]
    return Outcome(pairs[WARM_UP:], agreement, flops[WARM_UP:], items=items)


def step(rig: Rig) -> Outcome:
    """Train on batches in which no word repeats, so that no prefix is shared."""
    with rig.gpt2() as sbox:
        peer, draws = Peer(sbox), random.Random(0)
        texts = (peer.tokenizer.decode([i]) for i in range(peer.tokenizer.get_vocab_size()))
        words = [t for t in texts if re.fullmatch(" [a-z]+", t)]
        words = [word for word in words if len(peer.tokenizer.encode(word)) == 1]
        batches = []
        for _ in range(WARM_UP + (rig.pairs or PAIRS)):
            chosen = draws.sample(words, ROWS * LENGTH)
            rows = [chosen[row * LENGTH : (row + 1) * LENGTH] for row in range(ROWS)]
            batches.append([Example("".join(r[:-TARGETS]), "".join(r[-TARGETS:])) for r in rows])
        return compare(sbox, peer, batches)


def lessons(rig: Rig) -> Outcome:
    with rig.gpt2() as sbox:
        examples = [Example(**row) for row in sbox.ask(Teach=workload.answered()).result]
        draws = random.Random(0)
        batches = [draws.sample(examples, ROWS) for _ in range(WARM_UP + (rig.pairs or PAIRS))]
        return compare(sbox, Peer(sbox), batches, items=ROWS)
