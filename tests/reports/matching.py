"""What the tests of matching share."""

from annotation.models import Study
from modeling.models import Run
from modeling.predictions import Predicted, replace_predictions

NLI = ["entailment", "No", "entailment", "No", "unknown", "entailment"] * 2
VOTED = ["Yes", "No", "Yes", "No", "No", "Yes"] * 2


def agreements(report):
    pairs = report["rater_pairs"]
    return {(p["first"], p["second"]): (p["agreement"]["value"], p["agreement"]["n"]) for p in pairs}


def trained(labels, **more):
    """A run that learnt the dataset's labels, and predicts these."""
    dataset = Study.objects.get(name="s").dataset
    run = Run.objects.create(dataset=dataset, model="svm", metrics={"repeats_in_other_context": 0}, **more)
    items = dataset.items.order_by("id")
    replace_predictions(
        run, [Predicted(i.id, "", label, 0.9) for i, label in zip(items, labels, strict=False)]
    )


def menus(tab):
    return [name for name in tab.find("Save")[0].fields if name.startswith("label-")]
