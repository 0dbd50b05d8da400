"""The report, the export and the statistics of a file, from the command line, start-up included."""

import json
import random
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import new_home, turnout, write_items, write_votes

FIVE_QUESTIONS = """
title = "Five questions"
show = ["prior", "question"]
votes_per_item = 5
questions = [
  { key = "topic", type = "choice", prompt = "Topic?", options = ["a", "b", "c"] },
  { key = "clarity", type = "scale", prompt = "How clear?", options = [1, 2, 3, 4, 5] },
  { key = "faults", type = "multi", prompt = "Faults?", options = ["p", "q", "r", "s", "t"], none = true },
  { key = "share", type = "number", prompt = "How much is true?", min = 0, max = 100 },
  { key = "why", type = "text", prompt = "Why?" },
]
"""


def five_questions(home: Path, items: int = 3000, workers: int = 50) -> str:
    """The name of a new study of five questions, with five seeded, simulated votes on each item."""
    (home / "five.toml").write_text(FIVE_QUESTIONS)
    turnout("import_items", "five", write_items(home / "items.csv", items))
    turnout("create_study", "five", "--dataset", "five", "--file", home / "five.toml")
    draw = random.Random(items)
    with (home / "five.jsonl").open("w") as file:
        for item in range(items):
            topic, level, fault = draw.choice("abc"), draw.random(), draw.choice("pqrst")
            for worker in draw.sample(range(workers), 5):
                seen = min(max(draw.gauss(level, 0.15), 0), 1)
                vote = {
                    "topic": topic if draw.random() < 0.7 else draw.choice("abc"),
                    "clarity": 1 + round(4 * seen),
                    "faults": [f for f in "pqrst" if draw.random() < (0.8 if f == fault else 0.1)] or ["p"],
                    "share": round(100 * seen),
                    "why": "".join(draw.choices("etaoin shrdlu ", k=draw.randint(20, 120))) + ".",
                }
                print(json.dumps({"item": item, "worker": f"w{worker}", "simulated": True} | vote), file=file)
    turnout("import_votes", "five", home / "five.jsonl")
    return "five"


def measure(votes: int, name: str, command: Sequence[object], times: int) -> None:
    runs = [turnout(*command) for _ in range(times)]
    seconds, megabytes = (min(run[figure] for run in runs) for figure in ("seconds", "megabytes"))
    print(f"{votes:>9,} votes  {name:<25} {seconds:6.2f} s {megabytes:6.0f} MB", flush=True)


def main() -> None:
    home = new_home()
    five = ["report", five_questions(home), "--out", home / "report.html"]
    measure(15_000, "report on five questions", five, 3)
    for votes, workers in ((15_000, 50), (1_000_000, 5000)):
        file, study = write_votes(home / "votes.csv", votes, workers), f"votes-{votes}"
        commands = {
            "import_votes": ["import_votes", study, file],
            "report as HTML": ["report", study, "--out", home / "report.html"],
            "export as CSV": ["export", study, "--out", home / "out.csv"],
            "agreement": ["agreement", file],
        }
        for name, command in commands.items():
            measure(votes, name, command, 3 if votes < 100_000 and name != "import_votes" else 1)


if __name__ == "__main__":
    main()
