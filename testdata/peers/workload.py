"""The speed benchmark's texts, from the project's own files."""

import random

from tokenizers import Tokenizer

import memory
from program import REPOSITORY, Row, read_rows

DEVELOPMENT = REPOSITORY / "testdata" / "memory"
CURRICULA = REPOSITORY / "curricula"


def lessons() -> list[Row]:
    files = [CURRICULA / "intro.jsonl", CURRICULA / "expanded.jsonl"]
    files.append(DEVELOPMENT / "development.lessons.jsonl")
    return [row for file in files for row in read_rows(file)]


def questions() -> list[Row]:
    """Return questions in a fixed random order, so that neighbours have little in common."""
    files = [CURRICULA / "intro.exam.jsonl", CURRICULA / "expanded.exam.jsonl"]
    files.append(DEVELOPMENT / "development.questions.jsonl")
    rows = [row for file in files for row in read_rows(file)]
    random.Random(0).shuffle(rows)
    return rows


def answered() -> list[tuple[str, str]]:
    """Return one question for each lesson, with the lesson's text as its answer."""
    asked = {row.get("lesson"): row["question"] for row in questions()}
    return [(asked[row["id"]], row["summary"]) for row in lessons() if row["id"] in asked]


def sentences(count: int) -> list[str]:
    """Return distinct texts: every lesson and question, and then invented lessons."""
    texts = [row["summary"] for row in lessons()] + [row["question"] for row in questions()]
    texts += [row["summary"] for row in memory.invented()[0][:count]]
    chosen = list(dict.fromkeys(texts))[:count]
    random.Random(0).shuffle(chosen)
    return chosen


def passage(tokenizer: Tokenizer, length: int, draws: random.Random) -> str:
    """Return shuffled lessons, cut to an exact number of tokens."""
    texts = [row["summary"] for row in lessons() if row["summary"].isascii()]
    draws.shuffle(texts)
    return str(tokenizer.decode(tokenizer.encode(" ".join(texts)).ids[:length]))
