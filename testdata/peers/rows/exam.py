"""An exam against Transformers' batched generate."""

import copy

import torch
from transformers import GenerationConfig

import cost
import tuned
import workload
from program import Row
from race import Outcome, mostly, race, timed
from rig import Rig, Timed

# The peer takes a minute over the exam, so a pair is one part of it.
QUESTIONS, PARTS, WARM_UP_QUESTIONS, BATCH = 500, 4, 16, 32
# Rounding may turn a near tie between two tokens.
LEAST_IDENTICAL = 0.99


class Peer:
    """Prompts are sorted by length, and padded on the left.

    With reuse, the preamble is read once, and its keys and values are copied into each batch.
    """

    def __init__(self, stops: list[str], reuse: bool) -> None:
        self.model, self.tokenizer = tuned.gpt2()
        self.reuse = reuse
        # Stop tokens cost less than stop_strings, and do the same for a stop of one character.
        texts = (self.tokenizer.decode([i]) for i in range(self.tokenizer.get_vocab_size()))
        self.ends = [i for i, text in enumerate(texts) if any(stop in text for stop in stops)]
        self.ends.append(tuned.END)

    def encode(self, prompts: list[Row]) -> list[list[int]]:
        return [row.ids for row in self.tokenizer.encode_batch([p["text"] for p in prompts])]

    @torch.inference_mode()
    def answer(self, prompts: list[Row]) -> list[list[int]]:
        rows, shared, preamble = self.encode(prompts), 0, None
        if self.reuse:
            columns = zip(*rows, strict=False)
            shared = next(i for i, column in enumerate(columns) if len(set(column)) > 1)
            preamble = self.model.transformer(torch.tensor([rows[0][:shared]])).cache
        settings = GenerationConfig(
            max_new_tokens=prompts[0]["max_tokens"], eos_token_id=self.ends, pad_token_id=tuned.END
        )
        answers: list[list[int]] = [[] for _ in rows]
        order = sorted(range(len(rows)), key=lambda i: len(rows[i]))
        for start in range(0, len(order), BATCH):
            members = order[start : start + BATCH]
            tokens = padded([rows[i] for i in members], shared)
            if (cache := copy.deepcopy(preamble)) is not None:
                cache.batch_repeat_interleave(len(members))
            mask = (tokens != tuned.END).long()
            output = self.model.generate(tokens, settings, attention_mask=mask, cache=cache)
            for i, row in zip(members, output[:, tokens.shape[1] :].tolist(), strict=True):
                last = next((n for n, token in enumerate(row) if token in self.ends), len(row))
                answers[i] = row[: last + 1]
        return answers


def padded(rows: list[list[int]], at: int) -> torch.Tensor:
    """Make rows equally long, with padding after their first tokens."""
    width = max(map(len, rows))
    return torch.tensor([row[:at] + [tuned.END] * (width - len(row)) + row[at:] for row in rows])


def exam(rig: Rig, reuse: bool = False) -> Outcome:
    with rig.gpt2() as sbox:
        questions = list(dict.fromkeys(row["question"] for row in workload.questions()))
        prompts = sbox.ask(Ask=questions[:QUESTIONS]).result
        peer = Peer(prompts[0]["stop"], reuse)

        def ours(prompts: list[Row]) -> Timed:
            turn = sbox.ask(Generate=prompts)
            return Timed(turn.seconds, [[t["id"] for t in row["tokens"]] for row in turn.result])

        parts = [prompts[i % PARTS :: PARTS] for i in range(rig.pairs or PARTS)]
        works = [prompts[:WARM_UP_QUESTIONS], *parts]
        pairs = race(works, ours, lambda prompts: timed(lambda: peer.answer(prompts)))[1:]
    same = [x == y for a, b in pairs for x, y in zip(a.result, b.result, strict=True)]
    flops = []
    for part, (turn, _) in zip(parts, pairs, strict=True):
        written = zip(peer.encode(part), turn.result, strict=True)
        flops.append(cost.forward([(row + answer[:-1], len(answer)) for row, answer in written]))
    agreement = mostly("answers identical", same, LEAST_IDENTICAL)
    return Outcome(pairs, agreement, flops, items=QUESTIONS // PARTS)


def cached(rig: Rig) -> Outcome:
    return exam(rig, reuse=True)
