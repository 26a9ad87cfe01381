"""Write testdata/tiny-llama, and references for the tokenizers of the Llama family."""

import json

import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import LlamaConfig, LlamaForCausalLM

from peer import TESTDATA

CORPUS = str(TESTDATA / "peers" / "corpus.txt")
START, END, OPEN, CLOSE = "<|begin|>", "<|end|>", "<|role|>", "<|done|>"
PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
TEMPLATE = """{{- bos_token }}
{% for message in messages %}
  {% if message.role == 'tool' %}{{ raise_exception('no tools here') }}{% endif %}
<|role|>{{ message['role'] | upper }}: {{ message.content | trim }}<|done|>
{% endfor %}
{% if add_generation_prompt %}<|role|>ASSISTANT:{% endif %}"""


def starting(tokenizer: Tokenizer) -> Tokenizer:
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"{START} $A", special_tokens=[(START, tokenizer.token_to_id(START))]
    )
    return tokenizer


def byte_level() -> Tokenizer:
    """Return a tokenizer of Llama 3's kind."""
    tokenizer = Tokenizer(models.BPE(ignore_merges=True))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(PATTERN), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=395, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train([CORPUS], trainer)
    tokenizer.add_special_tokens([START, END, OPEN, CLOSE])
    tokenizer.add_tokens(["<think>"])
    return starting(tokenizer)


def sentencepieces() -> dict[str, Tokenizer]:
    """Return a tokenizer of Llama 2's kind, in each of the ways that files have it."""
    learner = Tokenizer(models.BPE())
    learner.pre_tokenizer = pre_tokenizers.Metaspace()
    first = [START, END, *(f"<0x{byte:02X}>" for byte in range(256))]
    learner.train(
        [CORPUS], trainers.BpeTrainer(vocab_size=400, special_tokens=first, show_progress=False)
    )
    learned = json.loads(learner.to_str())["model"]
    kinds = {}
    for kind in ("normalizer", "first", "always", "never"):
        merges = [(left, right) for left, right in learned["merges"]]
        tokenizer = Tokenizer(models.BPE(learned["vocab"], merges, byte_fallback=True))
        tokenizer.add_special_tokens([START, END])
        if kind == "normalizer":
            steps = [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
            tokenizer.normalizer = normalizers.Sequence(steps)
        else:
            tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme=kind, split=False)
        kinds[kind] = starting(tokenizer)
    return kinds


def write_sentencepieces(texts: list[str]) -> None:
    """Record each kind with its tokens for some texts, in which special tokens count."""
    texts = [*texts, " the ▁stone", f"{START}the{END} stone{END}is"]
    with (TESTDATA / "reference" / "sentencepiece.jsonl").open("w") as file:
        for tokenizer in sentencepieces().values():
            cases = [
                {"text": text, "ids": tokenizer.encode(text, add_special_tokens=False).ids}
                for text in texts
            ]
            record = {"tokenizer": json.loads(tokenizer.to_str()), "texts": cases}
            print(json.dumps(record, separators=(",", ":")), file=file)


def write_model() -> None:
    """Write a sharded model that has every option: shared heads, biases and a scaled rope."""
    folder, tokenizer = TESTDATA / "tiny-llama", byte_level()
    rope = {"rope_type": "llama3", "rope_theta": 500.0, "factor": 4.0, "low_freq_factor": 1.0}
    settings = {
        "vocab_size": tokenizer.get_vocab_size(),
        "max_position_embeddings": 1024,
        "hidden_size": 48,
        "intermediate_size": 80,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "head_dim": 16,
        "attention_bias": True,
        "bos_token_id": tokenizer.token_to_id(START),
        "eos_token_id": [tokenizer.token_to_id(END), tokenizer.token_to_id(CLOSE)],
        "rope_parameters": rope | {"high_freq_factor": 4.0, "original_max_position_embeddings": 64},
    }
    model = LlamaForCausalLM(LlamaConfig.from_dict(settings))
    torch.manual_seed(0)
    for name, parameter in model.named_parameters():
        spread = 0.3 if "embed" in name or "head" in name else 0.1
        torch.nn.init.normal_(parameter, mean=float("norm" in name), std=spread)
    model.bfloat16().save_pretrained(folder, max_shard_size="100KB")
    (folder / "generation_config.json").unlink()
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    config = {"tokenizer_class": "TokenizersBackend", "bos_token": START, "eos_token": CLOSE}
    (folder / "tokenizer_config.json").write_text(json.dumps(config) + "\n")
    (folder / "chat_template.jinja").write_text(TEMPLATE)
