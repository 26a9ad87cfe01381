"""Write testdata/tiny-gpt2: a random GPT-2 that is small enough for unit tests."""

import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import GPT2Config, GPT2LMHeadModel

HERE = Path(__file__).parent
FOLDER = HERE.parent / "tiny-gpt2"
END = "<|endoftext|>"
VOCABULARY = 512


def train_tokenizer() -> Tokenizer:
    """Learn byte-level merges from corpus.txt. As in GPT-2, the end token comes last."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY - 1,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train([str(HERE / "corpus.txt")], trainer)
    tokenizer.add_special_tokens([END])
    return tokenizer


def draw(name: str, shape: torch.Size) -> torch.Tensor:
    """Draw a tensor so that leaving out any bias or gain would change the logits.

    The token table is also the frozen output layer. It is drawn wide enough that an adapter
    can make one token nearly certain.
    """
    noise = torch.randn(shape)
    if name.endswith("bias"):
        return 0.05 * noise
    if ".ln_" in name:
        return 1 + 0.1 * noise
    if ".wte." in name:
        return 0.25 * noise
    return 0.1 * noise


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    tokenizer = train_tokenizer()
    tokenizer.save(str(FOLDER / "tokenizer.json"), pretty=False)
    end = tokenizer.token_to_id(END)
    config = {
        "architectures": ["GPT2LMHeadModel"],
        "model_type": "gpt2",
        "vocab_size": tokenizer.get_vocab_size(),
        "n_positions": 1024,
        "n_embd": 64,
        "n_layer": 2,
        "n_head": 4,
        "bos_token_id": end,
        "eos_token_id": end,
    }
    (FOLDER / "config.json").write_text(json.dumps(config, indent=2) + "\n")
    model = GPT2LMHeadModel(GPT2Config.from_dict(config))
    torch.manual_seed(0)
    weights = {name: draw(name, value.shape) for name, value in model.named_parameters()}
    save_file(weights, FOLDER / "model.safetensors", metadata={"format": "pt"})


if __name__ == "__main__":
    main()
