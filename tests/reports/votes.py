"""Votes put straight into a study, for tests of figures that need many."""

from annotation.models import Vote, Worker
from modeling.models import Prediction, Run


def cast(study, votes, status="counted", crowd="link"):
    """Each vote is an item's position, a worker's name, the answers, and perhaps the traces."""
    items = list(study.dataset.items.order_by("id"))
    workers = {
        name: Worker.objects.get_or_create(study=study, crowd=crowd, outside_id=name, pseudonym=f"w-{name}")[
            0
        ]
        for name in dict.fromkeys(vote[1] for vote in votes)
    }
    Vote.objects.bulk_create(
        Vote(
            study=study, item=items[n], worker=workers[w], answers=given, traces=dict(*traces), status=status
        )
        for n, w, given, *traces in votes
    )


def predict(study, model, question, labels):
    run = Run.objects.create(dataset=study.dataset, model=model, metrics={}, taught_by="imported from a file")
    for item, label in zip(study.dataset.items.order_by("id"), labels, strict=False):
        Prediction.objects.create(run=run, item=item, question=question, label=label)
