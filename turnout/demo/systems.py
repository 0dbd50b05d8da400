"""Four invented assistants, whose answers simulated workers compare in pairs."""

import csv
import random
import tomllib
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from annotation.datasets.outputs import Drawing, import_outputs
from annotation.models import Item
from annotation.studies.design import changed
from annotation.studies.editing import create_study
from annotation.studies.for_outputs import design_for
from annotation.work.workers import admit
from turnout.demo.crowd import PAGES_LEFT_OPEN, answer_pages

NAME, WORKERS = "demo-systems", 12
OPENINGS = ("Great question!", "That is something many people wonder about.", "I would be happy to help.")
CLOSINGS = ("I hope that this helps!", "Do let me know if you have any other questions.")
# How much better an answer must seem, for a simulated worker not to call it a tie.
TIE_WITHIN = 0.4


class Habits(NamedTuple):
    """How often a system does each of these."""

    errs: float
    explains: float
    advises: float
    pads: float


SYSTEMS = {
    "Alder": Habits(errs=0, explains=0.95, advises=0.85, pads=0.1),
    "Birch": Habits(errs=0.05, explains=0.7, advises=0.25, pads=0.1),
    "Cedar": Habits(errs=0.1, explains=0.6, advises=0.4, pads=0.9),
    "Dogwood": Habits(errs=0.55, explains=0.15, advises=0.1, pads=0.3),
}


def create_systems_study(folder: Path) -> None:
    draw = random.Random(NAME)
    written = list(_outputs(draw))
    with (path := folder / "answers.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(written[0][0]))
        writer.writeheader()
        writer.writerows(row for row, _ in written)
    dataset = import_outputs(NAME, [path], Drawing(to="compare"))
    about = "Four invented assistants answer everyday questions. The votes and the metric are simulated."
    design = changed(design_for(dataset), title="Which assistant answers best?", description=about)
    study = create_study(NAME, dataset, design)
    vote = partial(_vote, study.task.questions[0].key, {row["output"]: worth for row, worth in written}, draw)
    pages = (study.page_count * study.votes_per_item - PAGES_LEFT_OPEN) // WORKERS
    for number in range(WORKERS):
        answer_pages(admit(study, "link", f"simulated-{number}", simulated=True), pages, vote)


def _outputs(draw: random.Random) -> Iterator[tuple[dict[str, Any], float]]:
    """A row for each system's answer to each question, and what a careful reader would think it worth."""
    for topic, questions in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items():
        for prompt, right, reason, tip, wrong in questions:
            for system, habits in SYSTEMS.items():
                errs, explains, advises, pads = (draw.random() < share for share in habits)
                parts = {wrong: -1.5} if errs else {right: 0.0}
                if explains and not errs:
                    parts[reason] = 1
                if advises and not errs:
                    parts[tip] = 0.8
                if pads:
                    parts = {draw.choice(OPENINGS): -0.2, **parts, draw.choice(CLOSINGS): -0.2}
                text, worth = " ".join(parts), sum(parts.values())
                # Like many a real metric, it has a weakness for long answers.
                score = round(50 + 5 * worth + len(text) / 10 + draw.gauss(0, 6), 1)
                row = {"prompt": prompt, "topic": topic, "system": system, "output": text}
                yield row | {"simulated_score": score}, worth


def _vote(key: str, worths: Mapping[str, float], draw: random.Random, item: Item) -> dict[str, str]:
    lead = worths[item.fields["output_1"]] - worths[item.fields["output_2"]] + draw.gauss(0, 1)
    return {key: "tie" if abs(lead) < TIE_WITHIN else "A" if lead > 0 else "B"}
