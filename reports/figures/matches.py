"""Lists a question's known and predicted labels, each with what it counts as. It is not for viewers."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from annotation.models import Study
from annotation.questions.base import Question
from annotation.questions.known import NO_LABEL, Known, KnownReader
from annotation.studies.references import asked_items, known_answers
from modeling.wrong_labels import wrong_labels
from tabular.labels import label_key

LABELS_TO_A_PAGE, FEWEST_TO_A_PAGE, MENU_ENTRIES_TO_A_PAGE = 40, 5, 5000
# In place of an option: a model's label counts as a wrong answer. No option can hold a NUL.
AS_WRONG = "\0wrong"


@dataclass
class Label:
    label: str
    # The option that the user matched it to, which is empty for no label, or AS_WRONG. None where it goes by
    # its spelling.
    match: str | None
    # What it counts as: an option, or empty for no label. None while it is unmatched.
    option: str | None = None
    # On how many of the study's items it is the known label, and how often a model gives it.
    items: int = 0
    predictions: int = 0
    # Whether some item of the dataset has it, and whether one of the study's own runs gives it for no option.
    is_known: bool = False
    can_be_wrong: bool = False

    @property
    def is_wrong(self) -> bool:
        return self.match == AS_WRONG

    @property
    def field(self) -> str:
        """What a form calls it. A label itself may be too long for that."""
        return (
            f"label-{hashlib.sha256(self.label.encode()).hexdigest()[:16]}{'-wrong' if self.is_wrong else ''}"
        )

    @property
    def is_wanted(self) -> bool:
        """Whether some figure waits for it to be matched."""
        return self.option is None and self.items + self.predictions > 0


def labels_of(study: Study, question: Question) -> list[Label]:
    """Those that need matching come first, and then the commonest. A free answer that can be read is left out.

    A label that counts as wrong has a row of its own, since a known label may be spelled the same.
    """
    from reports.figures.predicted import predictions_of

    reader, asked, options = KnownReader(question), asked_items(study), question.labels()
    found: dict[str, Label] = {}
    wrong: Counter[str] = Counter()

    def count(known: Known, items: int = 0, predictions: int = 0) -> None:
        for label, option in known.labels:
            if label not in found:
                found[label] = Label(label, reader.matched_to(label), option)
            row = found[label]
            row.items, row.predictions = row.items + items, row.predictions + predictions
            if option is None:
                row.option = None

    for item_id, known in known_answers(study, question).items():
        count(known, items=int(item_id in asked))
    for row in found.values():
        row.is_known = True
    for model in predictions_of(study, question, asked):
        kept = wrong_labels(model.run) if question.is_categorical() else set()
        for given in model.labels.tolist():
            known = model.read[given]
            if given in kept and given not in options:
                wrong[given] += 1
            elif model.learnt_reference or any(label != option for label, option in known.labels):
                count(known, predictions=1)
                if (
                    model.run.study_id
                    and question.is_categorical()
                    and given in found
                    and given not in options
                ):
                    found[given].can_be_wrong = True
    for label, option in question.match.items():
        found.setdefault(label, Label(label, option, option))
    rows = [r for r in found.values() if options or r.match is not None or r.option in (None, NO_LABEL)]
    rows += [Label(label, AS_WRONG, label, predictions=n, can_be_wrong=True) for label, n in wrong.items()]
    return sorted(rows, key=lambda row: (not row.is_wanted, -row.items, -row.predictions, row.label))


def rest_as_no_label(labels: list[Label], chosen: Iterable[Label]) -> list[tuple[Label, str | None]]:
    """A match to no label for each unmatched one that is no spelling of those just chosen."""
    keys = {label_key(row.label) for row in chosen}
    return [(row, NO_LABEL) for row in labels if row.option is None and label_key(row.label) not in keys]


def page_size(question: Question) -> int:
    """How many labels a form shows. Each has a menu of all the options."""
    fitting = MENU_ENTRIES_TO_A_PAGE // max(len(question.labels()), 1)
    return max(min(fitting, LABELS_TO_A_PAGE), FEWEST_TO_A_PAGE)
