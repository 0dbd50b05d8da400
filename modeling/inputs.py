"""Which of an item's columns a model reads."""

from collections.abc import Mapping

import msgspec

from annotation.datasets.columns import Columns
from annotation.fields.rendering import as_words
from annotation.media.kinds import NOUNS
from annotation.models import Study
from annotation.questions.base import Question
from errors import UserError
from modeling.models import Run

FILE = "inputs.json"


class Inputs(msgspec.Struct, omit_defaults=True):
    # The column that is judged, or the two that are compared.
    texts: list[str]
    # The columns that stand before it.
    prior: list[str] = []
    # By column, how a study shows it. Of a chat, only the roles and the messages are read.
    formats: dict[str, str] = {}
    # The key of the study's question that they were taken from. Empty for a dataset's own roles.
    question: str = ""

    @property
    def is_pair(self) -> bool:
        return len(self.texts) == 2

    def text_in(self, fields: Mapping[str, str], column: str) -> str:
        text = fields.get(column, "")
        return as_words(text, self.formats.get(column, "text")).strip() if text else ""

    def prior_in(self, fields: Mapping[str, str]) -> str:
        return "\n".join(filter(None, (self.text_in(fields, column) for column in self.prior)))


def inputs_of_dataset(name: str, columns: Columns) -> Inputs:
    """The text and the context that were named at import."""
    if not columns.text:
        raise UserError(
            f"No column of {name} was named as the text, so a model has nothing to read. Train on a question "
            "of one of its studies (--study STUDY --question KEY), or import it again with --text COLUMN."
        )
    return _readable(
        Inputs(columns.pair or [columns.text], [column for column, _ in columns.context]), columns
    )


def inputs_of_question(study: Study, question: Question) -> Inputs:
    """What a worker sees of an item when they answer it. The last field that is not background is the text."""
    if problem := why_not_learnable(question):
        raise UserError(f"A model cannot be trained on {question.key}, as {problem}. `rate` can answer it.")
    own, panes = list(question.show), question.panes()
    shown = [field for field in [*(study.task.show or []), *own] if field.format != "thread"]
    formats: dict[str, str] = {field.column: field.format for field in shown if field.format == "chat"}
    columns = list(dict.fromkeys([*(field.column for field in shown), *question.columns()]))
    if panes:
        texts = list(panes.columns)
        formats |= dict.fromkeys(texts, panes.format)
    else:
        judged = [field.column for field in shown if field.format != "context"]
        texts = (judged or columns)[-1:]
    if not texts:
        raise UserError(f"A model cannot be trained on {question.key}, as no text is shown with it.")
    inputs = Inputs(texts, [column for column in columns if column not in texts], formats, question.key)
    return _readable(inputs, study.dataset.columns)


def _readable(inputs: Inputs, columns: Columns) -> Inputs:
    """Refuse images and audio, of which a model would learn only the files' names."""
    if column := next((each for each in [*inputs.texts, *inputs.prior] if each in columns.media), None):
        raise UserError(
            f"Models read only text, and the column {column} holds {NOUNS[columns.media[column]]}."
        )
    return inputs


def why_not_learnable(question: Question) -> str:
    """Empty for a question with one label from a fixed set, or with a choice between two texts."""
    if not question.is_categorical():
        return "its answer is not one label"
    if not question.panes() and question.has_own_texts():
        return "its options differ from item to item"
    return ""


def store_inputs(run: Run, inputs: Inputs) -> None:
    (run.folder / FILE).write_bytes(msgspec.json.encode(inputs))


def inputs_of_run(run: Run) -> Inputs | None:
    """What a run read, if it was trained on a study's question."""
    path = run.folder / FILE
    return msgspec.json.decode(path.read_bytes(), type=Inputs) if path.exists() else None


def inputs_elsewhere(run: Run, name: str, columns: Columns) -> Inputs:
    """What a run reads in other data: the columns that it was trained on, or else that data's own text."""
    trained = inputs_of_run(run)
    if trained and {*trained.texts, *trained.prior} <= set(columns.names):
        return _readable(trained, columns)
    if trained and not columns.text:
        raise UserError(
            f"{run} reads the columns {', '.join(trained.prior + trained.texts)}: give {name} those."
        )
    if not columns.text:
        raise UserError(f"{name} has no column named question or text, so {run} has nothing to read.")
    return inputs_of_dataset(name, columns)
