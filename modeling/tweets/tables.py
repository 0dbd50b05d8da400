"""The second paper's five tables for a dataset, beside the paper's figures."""

from collections.abc import Iterable
from typing import Annotated, Any

import msgspec

from annotation.models import Dataset
from jobs.progress import Progress
from modeling.catalogue import model_class, read_settings
from modeling.examples import examples_of
from modeling.papers import ResultTable
from modeling.tweets.experiment import Experiment
from modeling.tweets.published import BEST, BILSTM, BILSTM_WITH_PRIOR, TABLE_1, TABLE_2, TABLE_3, TABLE_4, Row
from modeling.tweets.settings import Resources

SVMS, NOT_RUN = "The SVMs", "not run"
# The paper shows four topics from each end, and its rarest has 34 questions.
TOPICS_AT_EACH_END, FEWEST_IN_TOPIC = 4, 30


class TweetPaper:
    class Settings(Resources):
        # The held-out split to score. Empty means test, or else the first by name.
        split: str = ""
        bilstm: bool = True
        # The BiLSTMs' own default, unless given.
        epochs: Annotated[int, msgspec.Meta(gt=0)] | None = None

    def __init__(self, dataset: Dataset, settings: Settings, seed: int) -> None:
        self.settings, self.seed = settings, seed
        examples, taught_by, *_ = examples_of(dataset)
        self.experiment = Experiment(examples, seed, settings.split.lower())
        self.notes = [self.experiment.note, f"The labels are {taught_by}."]
        if not examples["prior"].any():
            self.notes.append("The dataset has no prior tweets, so their features are empty.")

    def cells(self) -> dict[str, dict[str, Any]]:
        networks = {BILSTM: {"prior": False}, BILSTM_WITH_PRIOR: {"prior": True}}
        return {SVMS: {}, **(networks if self.settings.bilstm else {})}

    def run_cell(self, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
        if not arguments:
            return self.experiment.svm_rows(self.settings, progress)
        kind = model_class("bilstm")
        shared = {n: value for n in ("vectors", "acronyms", "epochs") if (value := getattr(self.settings, n))}
        return self.experiment.one_model(
            kind(read_settings(kind.Settings, shared | arguments), self.seed, progress)
        )

    def tables(self, results: dict[str, dict[str, Any]]) -> list[ResultTable]:
        svms = results[SVMS]
        rows = {
            title: svms.get("rows", {}).get(title, svms)
            if row.features
            else results.get(title, {"error": "The setting bilstm is off."})
            for title, row in (TABLE_1 | TABLE_2).items()
        }
        resources = [note for result in results.values() for note in result.get("notes", [])]

        def table(
            title: str, header: list[str], body: list[list[str]], titles: Iterable[str], *more: str
        ) -> ResultTable:
            failures = [f"Not run: {rows[each]['error']}" for each in titles if "error" in rows[each]]
            return ResultTable(
                title, header, body, list(dict.fromkeys([*more, *failures, *self.notes, *resources]))
            )

        labels = self.experiment.labels[::-1]
        macro = ["Classifier", "Precision", "Recall", "F1", "Paper (P / R / F1)"]
        return [
            table("Table 1: the question alone", macro, _macro_rows(TABLE_1, rows), TABLE_1),
            table("Table 2: the question and its prior tweet", macro, _macro_rows(TABLE_2, rows), TABLE_2),
            table(
                "Table 3: precision and recall by label",
                [
                    "Classifier",
                    *(f"{label} {whose}" for label in labels for whose in ("(P / R)", "in the paper")),
                ],
                [_label_row(title, rows[title], labels) for title in TABLE_3],
                TABLE_3,
            ),
            table(
                "Table 4: labels by the prior tweet's topic",
                ["Topic", "Total", *(f"{label} %" for label in labels), "Paper (total / RQ %)"],
                _topic_rows(svms["topics"], labels) if "topics" in svms else [[NOT_RUN] * (3 + len(labels))],
                [],
                *([] if "topics" in svms else [f"Not run: {svms.get('no topics') or svms['error']}"]),
                "Over the training and the scored split. Shown are the paper's "
                f"topics, and the {TOPICS_AT_EACH_END} at each end of those with {FEWEST_IN_TOPIC} or more questions.",
            ),
            table(
                "Table 5: the best combination's most confident errors",
                ["Item", "Label", "Predicted", "Prior tweet", "Question"],
                svms.get("errors", [[NOT_RUN] * 5]),
                [BEST],
            ),
        ]


def _macro_rows(published: dict[str, Row], results: dict[str, Any]) -> list[list[str]]:
    names = ("macro_precision", "macro_recall", "macro_f1")
    return [
        [
            title,
            *(_percent(results[title][n]) if n in results[title] else NOT_RUN for n in names),
            row.figures,
        ]
        for title, row in published.items()
    ]


def _label_row(title: str, result: dict[str, Any], labels: list[str]) -> list[str]:
    row = [title]
    for label in labels:
        ours = NOT_RUN if "error" in result else " / ".join(map(_percent, result["by_label"][label]))
        row += [ours, TABLE_3[title].get(label, "")]
    return row


def _topic_rows(counts: dict[str, dict[str, int]], labels: list[str]) -> list[list[str]]:
    totals = {topic: sum(by_label.values()) for topic, by_label in counts.items()}
    shares = {topic: [counts[topic].get(label, 0) / totals[topic] for label in labels] for topic in counts}
    ranked = sorted(counts, key=shares.__getitem__)
    common = [topic for topic in ranked if totals[topic] >= FEWEST_IN_TOPIC]
    shown = {*common[:TOPICS_AT_EACH_END], *common[-TOPICS_AT_EACH_END:], *TABLE_4}
    return [
        [
            topic,
            str(totals[topic]),
            *(f"{100 * s:.0f}" for s in shares[topic]),
            " / ".join(map(str, TABLE_4.get(topic, ()))),
        ]
        for topic in ranked
        if topic in shown
    ]


def _percent(share: float) -> str:
    return f"{100 * share:.1f}"
