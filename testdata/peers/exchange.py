"""Load sbox's adapter with PEFT, and make one of PEFT's own, for the Go tests to compare with.

The arguments are a model's folder and a working folder that holds sbox's adapter in "ours". This
adds "theirs", and "logits.safetensors" with what follows each reference prompt under either.
"""

import sys
from pathlib import Path

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from safetensors.torch import save_file

from peer import load
from reference import REAL_STRIDE, last_logits


def main(folder: Path, work: Path) -> None:
    model, tokenizer = load(folder)
    end = tokenizer.token_to_id("<|endoftext|>") or 0
    ours = PeftModel.from_pretrained(model, work / "ours").eval()
    logits = {"ours": last_logits(ours, tokenizer, end)}

    config = LoraConfig(
        r=4,
        lora_alpha=6,
        use_rslora=True,
        lora_dropout=0.1,
        target_modules=["c_attn", "c_proj"],
        layers_to_transform=[1, 7],
        fan_in_fan_out=True,
        task_type="CAUSAL_LM",
    )
    theirs = get_peft_model(load(folder)[0], config).eval()
    torch.manual_seed(1)
    for name, parameter in theirs.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.02)
    theirs.save_pretrained(str(work / "theirs"), save_embedding_layers=False)
    logits["theirs"] = last_logits(theirs, tokenizer, end)
    kept = {name: rows[:, ::REAL_STRIDE].contiguous() for name, rows in logits.items()}
    save_file(kept, work / "logits.safetensors")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
