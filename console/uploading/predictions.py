"""The preview of a model's predictions, which are read as votes are."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from django.http import QueryDict

from annotation.imports.matching import item_ids
from annotation.imports.reading import AnswerFile, answers_in, purpose_of
from annotation.imports.span_questions import marked_field
from annotation.models import Study
from console.forms.files import ModelForm
from console.uploading.preview import Outcome
from console.uploading.votes import VotesPreview
from console.uploading.wording import Words
from modeling.given import models_in
from modeling.replacing import earlier_runs
from tabular.reading import Unclear
from tabular.votes.reading import votes_in


class PredictionsPreview(VotesPreview):
    title = "Are these the predictions?"
    WHO, WHAT = "model", "prediction"

    def __init__(self, files: Sequence[Path], sent: QueryDict, study: Study) -> None:
        super().__init__(files, sent, study)
        self.form: ModelForm = ModelForm(sent)
        self.model = self.form.model_name()
        self.has_several = False

    def words(self) -> Words:
        return Words(self.tables, of_predictions=True)

    def answers(self) -> AnswerFile:
        purpose = purpose_of(self.task, self.said, self.model)
        return answers_in(self.task, votes_in(self.tables, purpose, self.said))

    def taken(self, read: AnswerFile) -> pd.DataFrame:
        """The rows of the model that is named, or of all, on the items that the dataset has."""
        assert self.study
        file, dataset = read.file, self.study.dataset
        names = file.votes["worker"].unique().tolist()
        self.has_several = len(names) > 1
        models = models_in(self.study, read, self.model)
        votes = pd.concat(
            file.votes.loc[rows.index.unique()].assign(worker=name) for name, rows in models.items()
        )
        is_known = (
            item_ids(
                dataset,
                votes["item"],
                file.item_columns,
                votes.get("text"),
                marked_field(self.study.task, file),
            )
            > 0
        )
        if not is_known.any():
            problem = f"The dataset {dataset} has none of the items of {file.name}"
            raise Unclear(f"{problem}, such as {votes['item'].iloc[0][:80]!r}", "item")
        if not is_known.all():
            self.notes.append(
                f"Predictions on items that {dataset} lacks will be left out: {(~is_known).sum():,}."
            )
        earlier, votes = earlier_runs(self.study, read, models), votes[is_known]
        self.form.expect(names, earlier.differing)
        if same := int(votes["worker"].isin(earlier.same).sum()):
            self.outcomes = [Outcome(same, "already there", f"{self.study} has these very predictions.")]
        return votes

    def choices(self) -> Any:
        return [super().choices(), self.model if self.has_several else ""]

    def job(self) -> tuple[str, dict[str, Any]]:
        assert self.study
        runs = list(self.form.in_the_way) if self.form.replaces() else []
        options = {"study": self.study.name, "name": self.model, "runs": runs}
        return "import_predictions", options | self.said.parts()
