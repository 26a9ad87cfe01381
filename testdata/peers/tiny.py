"""Write testdata/tiny-*: random models that are small enough for unit tests."""

import json
import re
import string
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import (
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)
from transformers import (
    BertConfig,
    BertForSequenceClassification,
    BertModel,
    GPT2Config,
    GPT2LMHeadModel,
)

import llamas

HERE = Path(__file__).parent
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
    if ".ln_" in name or ".LayerNorm." in name:
        return 1 + 0.1 * noise
    if ".wte." in name:
        return 0.25 * noise
    return 0.1 * noise


def save(name: str, model: torch.nn.Module, tokenizer: Tokenizer, files: dict[str, object]) -> None:
    """Write a folder with random weights for the model, the tokenizer, and files of JSON."""
    folder = HERE.parent / name
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(json.dumps(content, indent=2) + "\n")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    torch.manual_seed(0)
    weights = {key: draw(key, value.shape) for key, value in model.named_parameters()}
    save_file(weights, folder / "model.safetensors", metadata={"format": "pt"})


def write_gpt2() -> None:
    tokenizer = train_tokenizer()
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
    save(
        "tiny-gpt2",
        GPT2LMHeadModel(GPT2Config.from_dict(config)),
        tokenizer,
        {"config.json": config},
    )


def wordpiece() -> Tokenizer:
    """Return BERT's tokenizer over the words of corpus.txt, a few endings, and characters."""
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    letters = [*string.ascii_lowercase, *string.digits]
    endings = [f"##{ending}" for ending in [*letters, "ed", "er", "ing"]]
    words = re.findall("[a-z]{2,}", (HERE / "corpus.txt").read_text().lower())
    pieces = [*special, *string.punctuation, "東", *letters, *endings, *sorted(set(words))]
    vocabulary = {piece: i for i, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.add_special_tokens(special)
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]",
        pair="[CLS] $A [SEP] $B:1 [SEP]:1",
        special_tokens=[(token, vocabulary[token]) for token in ("[CLS]", "[SEP]")],
    )
    return tokenizer


def write_encoders() -> None:
    tokenizer = wordpiece()
    shared = {
        "model_type": "bert",
        "vocab_size": tokenizer.get_vocab_size(),
        "max_position_embeddings": 300,
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
    }
    config = {"architectures": ["BertModel"], **shared}
    modules = {"": "Transformer", "1_Pooling": "Pooling", "2_Normalize": "Normalize"}
    files: dict[str, object] = {
        "config.json": config,
        "modules.json": [
            {"name": str(i), "path": path, "type": f"sentence_transformers.models.{kind}"}
            for i, (path, kind) in enumerate(modules.items())
        ],
        "1_Pooling/config.json": {"word_embedding_dimension": 32, "pooling_mode_mean_tokens": True},
        "sentence_bert_config.json": {"max_seq_length": 256, "do_lower_case": False},
    }
    save("tiny-bert", BertModel(BertConfig.from_dict(config)), tokenizer, files)
    config = {
        "architectures": ["BertForSequenceClassification"],
        "id2label": {"0": "score"},
        **shared,
    }
    reranker = BertForSequenceClassification(BertConfig.from_dict(config))
    save("tiny-reranker", reranker, tokenizer, {"config.json": config})


def main() -> None:
    write_gpt2()
    write_encoders()
    llamas.write_model()


if __name__ == "__main__":
    main()
