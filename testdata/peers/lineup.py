"""The rows of the speed benchmark. Listing them imports no peer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    work: str
    peer: str
    # The ratio to reach, if there is one.
    target: float | None
    # The module in rows, and its function from a Rig to an Outcome.
    module: str
    function: str


ROWS = {
    "step": Entry("LoRA step, 8 x 24 tokens", "PyTorch, PEFT", 1.5, "training", "step"),
    "lessons": Entry("LoRA on lessons of mixed length", "PyTorch, PEFT", 2, "training", "lessons"),
    "exam": Entry("Exam of 500 questions", "Transformers", 3, "exam", "exam"),
    "exam-cached": Entry(
        "Exam of 500 questions", "Transformers, preamble cached by hand", None, "exam", "cached"
    ),
    "prefill": Entry("Prefill of 512 tokens", "PyTorch", 1, "prefill", "prefill"),
    "decode": Entry("Decoding a token, float32", "llama.cpp, F32", 1.2, "decoding", "float32"),
    "decode-int8": Entry("Decoding a token, 8-bit", "llama.cpp, Q8_0", 1.2, "decoding", "int8"),
    "embed": Entry("Embedding 5,000 sentences", "sentence-transformers", 1, "embedding", "embed"),
    "start": Entry("Process start to first token", "Transformers", 3, "startup", "start"),
}
# The last is a table of its own.
NAMES = [*ROWS, "precision"]
