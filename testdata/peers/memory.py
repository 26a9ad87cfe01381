"""Measure the memory through the command line. docs/memory.md gives the method."""

import random
import statistics
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from program import REPOSITORY, Box, Row, read_rows, write_rows

NewBox = Callable[[str], Box]

DEFAULT = {"default": ""}
GATES = {**DEFAULT, "no reranker": "rerank", "no embedder": "vectors"}
SEARCHES = {**GATES, "vectors alone": "text,rerank", "no graph or routing": "graph,routing"}


def without(parts: str) -> list[str]:
    return ["--without", parts] if parts else []


def cites(answer: Row, lesson: str) -> bool:
    """Report whether the first evidence is from a lesson, or from one that it repeats."""
    first = answer["evidence"][:1]
    return any(lesson in [e["lesson"], *e.get("repeats", [])] for e in first)


def share(marks: list[bool]) -> str:
    return f"{statistics.fmean(marks):.3f} of {len(marks)}"


def gate(new_box: NewBox, name: str, lessons: Path, questions: Path, ablate: bool) -> None:
    box = new_box(name)
    box.run("teach", lessons, "--verify")
    keys = read_rows(questions)
    for setting, parts in (GATES if ablate else DEFAULT).items():
        answers = box.run("ask", "--file", questions, *without(parts)).rows
        cited, wrong, refused = [], [], []
        kinds: dict[str, list[bool]] = defaultdict(list)
        for key, answer in zip(keys, answers, strict=True):
            if key["lesson"] is None:
                refused.append(right := answer["abstained"])
            else:
                cited.append(right := cites(answer, key["lesson"]))
                wrong.append(not right and not answer["abstained"])
            kinds[key.get("kind", "")].append(right)
        print(
            f"{name}, {setting}: cites the right lesson {share(cited)}, "
            f"a wrong one {statistics.fmean(wrong):.3f}; refuses {share(refused)}"
        )
        if "" not in kinds:
            print("    " + "; ".join(f"{kind} {share(marks)}" for kind, marks in kinds.items()))


def conversations(new_box: NewBox, folder: Path, ablate: bool) -> None:
    found: dict[str, list[list[bool]]] = defaultdict(list)
    for lessons in sorted(folder.glob("*.lessons.jsonl")):
        questions = lessons.with_name(lessons.name.replace(".lessons.", ".questions."))
        box = new_box(lessons.name.split(".")[0])
        box.run("teach", lessons)
        for setting, parts in (SEARCHES if ablate else DEFAULT).items():
            rows = box.run("recall", "-k", "10", "--file", questions, *without(parts)).rows
            for key, row in zip(read_rows(questions), rows, strict=True):
                hits = {hit["lesson"] for hit in row["hits"]}
                found[setting].append([lesson in hits for lesson in key["lessons"]])
    if not found:
        raise SystemExit(f"{folder} has no *.lessons.jsonl")
    for setting, marks in found.items():
        mean = statistics.fmean(statistics.fmean(question) for question in marks)
        pooled = share([mark for question in marks for mark in question])
        print(
            f"{folder.name}, {setting}: evidence in the top 10 is {mean:.3f} "
            f"in the mean of {len(marks)} questions, and {pooled} pooled"
        )


def accuracy(new_box: NewBox, data: Path | None, ablate: bool) -> None:
    own = REPOSITORY / "testdata" / "memory"
    gate(new_box, "held-out", own / "test.lessons.jsonl", own / "test.questions.jsonl", ablate)
    if data is None:
        print("facts and locomo are left out, since no data folder was given")
        return
    facts = data / "facts"
    gate(new_box, "facts", facts / "lessons.jsonl", facts / "questions.jsonl", ablate)
    conversations(new_box, data / "locomo", ablate)


# Each is a statement, and a question that rewords it.
RELATIONS = [
    ("{} keeps a workshop in the harbor town of {}.", "Where is the workshop of {}?"),
    ("The mentor of {} is {}.", "Who mentors {}?"),
    ("{} was trained at the academy of {}.", "At which academy did {} train?"),
    ("{} sells glassware to the firm of {}.", "Who buys glassware from {}?"),
    ("{}'s ship is named after {}.", "After whom did {} name a ship?"),
    ("{} painted a portrait of {} last winter.", "Whose portrait did {} paint?"),
]
FACTS, FILES, QUESTIONS, PER_SUBJECT = 100_000, 10, 1000, 2


def invented() -> tuple[list[Row], list[Row]]:
    """Return lessons, and questions of which a third have no answer."""
    draws = random.Random(0)

    def word() -> str:
        letters = (draws.choice("bdfgklmnprstvz") + draws.choice("aeiou") for _ in range(3))
        return "".join(letters).title()

    givens = [word() for _ in range(500)]
    subjects = sorted({f"{draws.choice(givens)} {word()}" for _ in range(FACTS)})
    draws.shuffle(subjects)
    lessons: list[Row] = []
    questions: list[Row] = []
    for subject in subjects[: FACTS // PER_SUBJECT]:
        for n, (told, asked) in enumerate(draws.sample(RELATIONS, PER_SUBJECT + 1)):
            lesson = f"l{len(lessons)}" if n < PER_SUBJECT else None
            questions.append({"question": asked.format(subject), "lesson": lesson})
            if lesson:
                summary = told.format(subject, word())
                source = {"source_url": "urn:sbox:invented", "license": "CC0-1.0"}
                lessons.append({"id": lesson, "summary": summary, **source})
    return lessons, draws.sample(questions, QUESTIONS)


def megabytes(peak: int) -> str:
    return f"peak {peak / 1e6:.0f} MB"


def scale(new_box: NewBox, scratch: Path) -> None:
    lessons, questions = invented()
    size = FACTS // FILES
    whole = write_rows(scratch / "whole.jsonl", lessons)
    run = new_box("whole").run("teach", whole, "--verify", "--embedder", "none")
    print(
        f"teaching {FACTS} lessons at once, no embedder: "
        f"{FACTS / run.seconds:.0f} a second, {megabytes(run.peak_bytes)}"
    )
    for name, flags in {"no embedder": ["--embedder", "none"], "default": []}.items():
        box = new_box(name)
        runs = []
        for start in range(0, FACTS, size):
            file = write_rows(scratch / "part.jsonl", lessons[start : start + size])
            runs.append(box.run("teach", file, "--verify", *flags))
        rates = ", ".join(f"{size / run.seconds:.0f}" for run in runs)
        peak = megabytes(max(run.peak_bytes for run in runs))
        print(f"teaching {FILES} files of {size}, {name}: {rates} a second, {peak}")
    file = write_rows(scratch / "questions.jsonl", questions)
    for setting, parts in GATES.items():
        # In a conversation, each answer is stored and printed before the next is begun.
        run = box.run("ask", "--file", file, "--conversation", "timed", *without(parts))
        gaps = [1000 * (b - a) for a, b in zip(run.arrivals, run.arrivals[1:], strict=False)]
        right = [
            answer["abstained"] if key["lesson"] is None else cites(answer, key["lesson"])
            for key, answer in zip(questions, run.rows, strict=True)
        ]
        print(
            f"a safe answer at {FACTS} facts, {setting}: median {statistics.median(gaps):.0f} ms, "
            f"p95 {statistics.quantiles(gaps, n=20)[-1]:.0f} ms, {megabytes(run.peak_bytes)}; "
            f"right {share(right)}"
        )
    seconds = [box.run("ask", key["question"]).seconds for key in questions[:9]]
    print(f"starting, opening that box and answering: at most {max(seconds):.2f} s in 9 runs")
