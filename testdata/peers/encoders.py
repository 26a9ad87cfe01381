"""Write the encoders' files in testdata/reference: what Transformers computes for a BERT."""

import json
import zlib
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import save_file
from tokenizers import Tokenizer
from transformers import BertForSequenceClassification, BertModel

from peer import TESTDATA

FOLDER = TESTDATA / "reference"
STORY = "The lighthouse keeper counted the ships that passed the northern cape. "
TEXTS = [
    "",
    " \t\n",
    "Hi",
    "What is the color of the stone?",
    "It's 12:30, and we'll've   gone\n\n\tby THEN'S end: $5+x^2=`a`|~ «so» — ¿no?",
    "Naïve CAFÉ owners in 東京 sell 3 teas for ¥450 🍵; İstanbul, ΟΔΟΣ, Straße, 한국어, がき",
    "a\u00a0b \u2003c\u0085d\x1ce\r\n f\x00g\ufffdh\u200bi\u00adj ²½ Ⅷ ﬁ e\u0301\u0323 \u0301",
    "[CLS] [SEP] [MASK] [PAD] [UNK] and ##ing are only text here",
    f"{'a' * 100} {'a' * 101} {'é' * 100} unaffable stone🍵s",
    STORY * 3,
    STORY * 50,
]
PAIRS = [
    ("", ""),
    ("Where does the heron live?", ""),
    ("", "The heron lives in the marsh."),
    ("Where does the heron live?", "The heron lives in the marsh."),
    ("Where does the heron live?", "The stone is teal. [SEP] 東京"),
    ("Who counted the ships?", STORY * 50),
    (STORY * 50, "Who counted the ships?"),
    (STORY * 51, STORY * 50),
    (STORY * 50, STORY * 50),
]


def real(name: str) -> Path:
    """Return a model's folder in the Hugging Face cache."""
    return Path(snapshot_download(name, allow_patterns=["*.json", "model.safetensors"]))


def load_tokenizer(folder: Path, limit: int) -> Tokenizer:
    """Load a tokenizer that cuts at limit, does not pad, and makes no special token of text."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.encode_special_tokens = True
    tokenizer.no_padding()
    tokenizer.enable_truncation(limit)
    return tokenizer


def checksum(ids: list[int]) -> int:
    """Stand for tokens in few bytes."""
    return zlib.crc32(f"[{' '.join(map(str, ids))}]".encode())


def planes(tokenizer: Tokenizer) -> list[int]:
    """Sum up, for each plane of Unicode, the tokens of every character between two letters."""
    sums = []
    for plane in range(17):
        points = range(plane << 16, (plane + 1) << 16)
        texts = [f"a{chr(point)}a" for point in points if not 0xD800 <= point < 0xE000]
        sums.append(checksum([i for text in tokenizer.encode_batch(texts) for i in text.ids]))
    return sums


def save(name: str, record: dict[str, object]) -> None:
    record = {"format": "sbox-reference", "version": 1} | record
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
    (FOLDER / f"{name}.json").write_text("{\n" + lines + "\n}\n")


def case(ids: list[int], **texts: str) -> dict[str, object]:
    """Describe an input, with a leading run of STORY given as a count."""
    parts = {
        key: {"stories": text.count(STORY), "rest": text.replace(STORY, "")}
        for key, text in texts.items()
    }
    return {**parts, "tokens": len(ids), "checksum": checksum(ids)}


def write_embedder(name: str, folder: Path) -> None:
    limit = json.loads((folder / "sentence_bert_config.json").read_text())["max_seq_length"]
    model, tokenizer = BertModel.from_pretrained(folder).eval(), load_tokenizer(folder, limit)
    rows = [tokenizer.encode(text).ids for text in TEXTS]
    with torch.no_grad():
        states = [model(torch.tensor([row])).last_hidden_state[0] for row in rows]
    pooled = {"mean": [state.mean(0) for state in states], "cls": [state[0] for state in states]}
    tensors = {key: torch.nn.functional.normalize(torch.stack(v)) for key, v in pooled.items()}
    save_file(tensors, FOLDER / f"{name}.safetensors")
    cases = [case(row, text=text) for row, text in zip(rows, TEXTS, strict=True)]
    save(name, {"story": STORY, "planes": planes(tokenizer), "cases": cases})


def write_reranker(name: str, folder: Path) -> None:
    model = BertForSequenceClassification.from_pretrained(folder).eval()
    tokenizer = load_tokenizer(folder, model.config.max_position_embeddings)
    cases = []
    for question, text in PAIRS:
        pair = tokenizer.encode(question, text)
        with torch.no_grad():
            output = model(torch.tensor([pair.ids]), token_type_ids=torch.tensor([pair.type_ids]))
        score = round(float(output.logits), 7)
        cases.append(case(pair.ids, question=question, text=text) | {"score": score})
    save(name, {"story": STORY, "cases": cases})


def main() -> None:
    write_embedder("tiny-bert", TESTDATA / "tiny-bert")
    write_reranker("tiny-reranker", TESTDATA / "tiny-reranker")
    write_embedder("minilm", real("sentence-transformers/all-MiniLM-L6-v2"))
    write_reranker("minilm-reranker", real("cross-encoder/ms-marco-MiniLM-L6-v2"))


if __name__ == "__main__":
    main()
