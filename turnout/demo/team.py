"""A small team's project, with simulated annotators: a pilot, revised instructions, and a second round."""

import random
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from annotation.models import Dataset, Item, Round
from annotation.studies.design import changed, design_of
from annotation.studies.editing import create_study
from annotation.studies.pooling import count_in_final_labels
from annotation.studies.rounds import next_round
from annotation.studies.study_file import read_study_file
from annotation.work.invitations import INVITED, invite
from annotation.work.workers import admit
from turnout.demo.crowd import answer_pages

NAME, VISITOR = "demo-team", "You"
ANNOTATORS = ("Simulated A", "Simulated B", "Simulated C")
REVISION = """
A complaint or a joke in the form of a question is **rhetorical**, even where someone could answer it.

As the cue, mark only the question's first word or two, such as "Why do" or "Is there".
"""
# For each round: how often an annotator reads an item as it was meant, and how many pages each leaves undone.
CARE_AND_PAGES_LEFT = ((0.62, 0), (0.88, 2))


def create_team_project(dataset: Dataset, intended: Mapping[str, str]) -> None:
    """`intended` maps an item's key to the label that a careful reader leans to."""
    file = Path(__file__).with_suffix(".toml")
    study = create_study(NAME, dataset, read_study_file(file.read_text(), file.name).design)
    for name in ANNOTATORS:
        admit(study, INVITED, name, simulated=True)
    team, draw = invite(study, ANNOTATORS), random.Random(NAME)

    def work(care: float, pages_left: int) -> None:
        for member in team:
            pages = member.shares.filter(page__round=study.round).count() - pages_left
            answer_pages(member, pages, partial(_answers, intended, draw, care))

    work(*CARE_AND_PAGES_LEFT[0])
    count_in_final_labels(study, 1, False)
    revised = changed(design_of(study), instructions=study.instructions + REVISION, overlap=60)
    study = next_round(study, revised, draw=Round.Draw.ALL)
    work(*CARE_AND_PAGES_LEFT[1])
    invite(study, [VISITOR])


def _answers(intended: Mapping[str, str], draw: random.Random, care: float, item: Item) -> dict[str, Any]:
    """One simulated annotator's answers."""
    is_careful = intended[item.key] in ("IQ", "RQ") and draw.random() < care
    label = intended[item.key] if is_careful else draw.choice(["IQ", "RQ"])
    words = list(re.finditer(r"(?<!\S)\w[\w']*", item.fields["text"]))
    last = words[: 2 if draw.random() < care else draw.choice([1, 3])][-1]
    answers: dict[str, Any] = {
        "label": label,
        "cue": [{"start": words[0].start(), "end": last.end(), "label": "Cue"}],
    }
    if label == "RQ":
        usual = random.Random(item.key).choice("123")
        answers["strength"] = usual if draw.random() < care else draw.choice("123")
    return answers
