"""Each trained model's view of one typed question."""

from typing import Any

import pandas as pd

from annotation.models import Dataset
from errors import UserError
from jobs.current_user import current_user
from jobs.progress import Progress
from modeling.inputs import inputs_of_run
from modeling.models import Run
from modeling.predicting import load_model
from modeling.runs import runs_of

MAX_WORDS = 80
ANSWERED = {"1": "Answered", "0": "Not answered"}
CHOSEN = {"1": "Chosen", "0": "Passed over"}


def explain_job(dataset_id: int, prior: str, text: str, progress: Progress) -> dict[str, Any]:
    runs = runs_of(current_user()).filter(dataset_id=dataset_id).select_related("dataset").order_by("id")
    latest = {(run.model, _question_of(run)): run for run in runs if run.has_model}
    if len(text.split()) > MAX_WORDS:
        raise UserError(f"Keep the question to {MAX_WORDS} words.")
    views = []
    for number, run in enumerate(latest.values()):
        progress(number / len(latest), f"Asking {run.model}")
        views.append(explain(run, prior, text))
    return {"views": views}


def _question_of(run: Run) -> str:
    return inputs.question if (inputs := inputs_of_run(run)) else ""


def explain(run: Run, prior: str, text: str) -> dict[str, Any]:
    """A word's weight is how far the label's score falls without it, which works for any model."""
    words = text.split()
    without = [" ".join(words[:at] + words[at + 1 :]) for at in range(len(words))]
    examples = pd.DataFrame({"key": "", "thread": "", "prior": prior, "text": [text, *without]})
    scores = load_model(run).scores(examples)
    top = int(scores[0].argmax())
    falls = scores[0, top] - scores[1:, top]
    inputs = inputs_of_run(run)
    if inputs.is_pair if inputs else run.dataset.kind == Dataset.Kind.PAIRS:
        names = ANSWERED if run.dataset.has_threads and not inputs else CHOSEN
    else:
        names = {}
    return {
        "run": f"{run}, on {inputs.question}" if inputs else str(run),
        "label": names.get(run.labels[top], run.labels[top]),
        "score": float(scores[0, top]),
        # From -1 to 1, where the word that matters most has either.
        "words": list(
            zip(words, (falls / max(abs(falls).max(initial=0), 1e-6)).round(2).tolist(), strict=True)
        ),
    }
