"""Write testdata/reference: what Transformers and PEFT compute, for the Go tests to match."""

import json
import zlib
from dataclasses import asdict
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from peft import PeftModel, get_peft_model_state_dict
from safetensors.torch import save_file
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedModel

import encoders
import llamas
from peer import TESTDATA, Example, adapt, encode, plain_tokenizer, real_gpt2

FOLDER = TESTDATA / "reference"
RANK, ALPHA = 4, 12
TINY_RATE, REAL_RATE, WEIGHT_DECAY, CLIP = 3e-3, 3e-4, 0.5, 4.5
STEPS = 10
NEW_TOKENS = 16
# Real GPT-2 has too many logits to commit, so its file keeps every 53rd.
REAL_STRIDE = 53

SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct"
MESSAGES = [
    {"role": "user", "content": "What is 12 + 345? "},
    {"role": "assistant", "content": "It is 357."},
    {"role": "user", "content": "And the color\nof the stone?"},
]

STORY = (
    "The lighthouse keeper counted the ships that passed the northern cape, and wrote the number "
    "in a green notebook that he kept beside the stove. "
)
PROMPTS = [
    "",
    "Hi",
    "The capital of France is",
    "The capital of Peru is",
    "Question: What is the color of the stone?\nAnswer:",
    "Naïve café owners in 東京 sell 3 teas for ¥450 🍵, and they're",
    STORY + "One night in the winter of 1911 he saw",
    STORY * 10 + "The lighthouse",
]
TEXTS = [
    "It's 12:30, and we'll've   gone\n\n\tby THEN'S end.  ",
    "a\u00a0b \u2003c\u0085d\x1ce\r\n f ²½ Ⅷ e\u0301",
    "<|endoftext|> is only text here",
    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa ......... 0000000 ''s 'x",
    "IT'S 12345 \r\n\n  (x)!!\n\n<think>a\x04b  7 ",
    *PROMPTS[:-1],
]
BATCHES = [
    [
        Example("Question: What is the color of the stone? Answer:", " teal", end=True),
        Example("Question: What is the color of the stone? Answer:", " deep orange"),
        Example("Question: What is the color of the river? Answer: ", "yellow", end=True),
        Example("It is yel", "low"),
        Example("", "The heron lives in the marsh.", end=True),
    ],
    # Long enough that sbox needs several passes for it.
    [Example(f"{i}. {STORY * i}He saw", f" {i} ships", end=True) for i in (1, 2, 3, 5)],
]


def last_logits(model: torch.nn.Module, tokenizer: Tokenizer, start: int) -> torch.Tensor:
    """Return the logits that follow each prompt, one prompt at a time."""
    rows = [torch.tensor([tokenizer.encode(text).ids or [start]]) for text in PROMPTS]
    with torch.no_grad():
        return torch.stack([model(row).logits[0, -1] for row in rows])


def ends_of(model: PreTrainedModel) -> list[int]:
    ends = model.config.eos_token_id
    return list(ends) if isinstance(ends, list) else [ends]


def greedy(model: PreTrainedModel, tokenizer: Tokenizer, text: str) -> dict[str, object]:
    """Continue a prompt by running the whole text again for each token, with no cache."""
    tokens, ends = tokenizer.encode(text).ids or [model.config.bos_token_id], ends_of(model)
    written: list[int] = []
    logprobs: list[float] = []
    while len(written) < NEW_TOKENS and not set(ends) & set(written):
        with torch.no_grad():
            following = model(torch.tensor([tokens + written])).logits[0, -1].log_softmax(-1)
        written.append(int(following.argmax()))
        logprobs.append(round(float(following.max()), 7))
    return {"text": text, "greedy": written, "logprobs": logprobs}


def batch_loss(
    model: PeftModel, tokenizer: Tokenizer, batch: list[Example], end: int, start: int
) -> torch.Tensor:
    """Return Transformers' own loss on a padded batch, with all but the targets masked."""
    rows = [encode(tokenizer, example, end, start) for example in batch]
    inputs = torch.full((len(rows), max(len(tokens) for tokens, _ in rows)), end)
    mask, labels = torch.zeros_like(inputs), torch.full_like(inputs, -100)
    for i, (tokens, targets) in enumerate(rows):
        n = len(tokens)
        inputs[i, :n], mask[i, :n] = torch.tensor(tokens), 1
        labels[i, n - targets : n] = inputs[i, n - targets : n]
    loss: torch.Tensor = model(input_ids=inputs, attention_mask=mask, labels=labels).loss
    return loss


def snapshot(model: PeftModel, prefix: str) -> dict[str, torch.Tensor]:
    """Copy the adapter, under the keys of PEFT's own files."""
    state = get_peft_model_state_dict(model, save_embedding_layers=False)
    return {prefix + key: value.clone() for key, value in state.items()}


def fill(key: str, parameter: torch.Tensor) -> None:
    """Fill a factor by a formula that Go repeats, since GPT-2's adapter is too large to commit."""
    i = torch.arange(parameter.numel())
    values = ((i * i + zlib.crc32(key.encode())) % 1009 - 504) / 32768
    parameter.data.copy_(values.reshape(parameter.shape))


def train(
    model: PreTrainedModel, tokenizer: Tokenizer, end: int, *, tiny: bool
) -> tuple[dict[str, object], dict[str, torch.Tensor]]:
    """Train from an adapter in which neither factor is zero, so that no error can hide."""
    adapted, start = adapt(model, RANK, ALPHA), model.config.bos_token_id
    trainable = {
        name.replace(".default", ""): parameter
        for name, parameter in adapted.named_parameters()
        if parameter.requires_grad
    }
    torch.manual_seed(1)
    for key, parameter in trainable.items():
        if tiny:
            torch.nn.init.normal_(parameter, std=0.05)
        else:
            fill(key, parameter)
    rate = TINY_RATE if tiny else REAL_RATE
    tensors = snapshot(adapted, "start/")
    tensors["adapted_logits"] = last_logits(adapted, tokenizer, start)
    optimizer = torch.optim.AdamW(trainable.values(), rate, weight_decay=WEIGHT_DECAY)
    losses, norms = [], []
    for step in range(STEPS):
        optimizer.zero_grad()
        loss = batch_loss(adapted, tokenizer, BATCHES[step % len(BATCHES)], end, start)
        loss.backward()
        for key, parameter in trainable.items():
            if step == 0 and parameter.grad is not None:
                tensors["gradient/" + key] = parameter.grad.clone()
        norms.append(float(torch.nn.utils.clip_grad_norm_(trainable.values(), CLIP)))
        optimizer.step()
        losses.append(loss.item())
    if tiny and model.config.model_type == "gpt2" and not min(norms) < CLIP < max(norms):
        raise SystemExit(f"CLIP must bind on some steps and not on others; the norms are {norms}")
    record: dict[str, object] = {
        "lora": {"rank": RANK, "alpha": ALPHA},
        "optimizer": {"weight_decay": WEIGHT_DECAY, "clip": CLIP},
        "learning_rate": rate,
        "batches": [[asdict(example) for example in batch] for batch in BATCHES],
        "losses": losses,
    }
    return record, tensors | snapshot(adapted, "end/")


def write(name: str, folder: Path, *, tiny: bool) -> None:
    stride = 1 if tiny else REAL_STRIDE
    model: PreTrainedModel = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    tokenizer, start, end = plain_tokenizer(folder), model.config.bos_token_id, ends_of(model)[0]
    bare = {text: tokenizer.encode(text, add_special_tokens=False).ids for text in TEXTS}
    record: dict[str, object] = {
        "format": "sbox-reference",
        "version": 1,
        "stride": stride,
        "max_tokens": NEW_TOKENS,
        "texts": [{"text": text, "ids": ids} for text, ids in bare.items()],
        "prompts": [greedy(model, tokenizer, text) for text in PROMPTS],
    }
    tensors = {"logits": last_logits(model, tokenizer, start)[:, ::stride].contiguous()}
    with torch.no_grad():
        states = model.base_model(torch.tensor([tokenizer.encode(PROMPTS[2]).ids]))
    tensors["states"] = states.last_hidden_state[0]
    if model.config.model_type == "llama":
        chatter = AutoTokenizer.from_pretrained(folder)
        ids = chatter.apply_chat_template(MESSAGES, add_generation_prompt=True, return_dict=False)
        record["chat"] = {"messages": MESSAGES, "ids": ids}
    record["training"], trained = train(model, tokenizer, end, tiny=tiny)
    if tiny:
        tensors |= trained
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
    (FOLDER / f"{name}.json").write_text("{\n" + lines + "\n}\n")
    save_file(tensors, FOLDER / f"{name}.safetensors")


def smollm2() -> Path:
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
        path = Path(hf_hub_download(SMOLLM2, name))
    return path.parent


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    write("tiny-gpt2", TESTDATA / "tiny-gpt2", tiny=True)
    write("gpt2", real_gpt2(), tiny=False)
    write("tiny-llama", TESTDATA / "tiny-llama", tiny=True)
    write("smollm2", smollm2(), tiny=False)
    llamas.write_sentencepieces(TEXTS)
    encoders.main()


if __name__ == "__main__":
    main()
