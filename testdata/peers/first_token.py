"""Print the token that a GPT-2 folder puts after a text, with the least use of Transformers."""

import sys

import torch
from tokenizers import Tokenizer
from transformers import GPT2LMHeadModel

if __name__ == "__main__":
    folder, text = sys.argv[1:]
    tokens = Tokenizer.from_file(f"{folder}/tokenizer.json").encode(text).ids
    model = GPT2LMHeadModel.from_pretrained(folder)
    with torch.inference_mode():
        print(int(model(torch.tensor([tokens]), logits_to_keep=1).logits.argmax()), flush=True)
