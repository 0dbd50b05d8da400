"""The preview of a table of checks, which stands in the builder's form until that is saved."""

from collections import Counter
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from annotation.plurals import counted
from annotation.questions.task import Task
from annotation.work.checks import SETTINGS, read_checks
from console.uploading import kept
from console.uploading.doubts import ACTION
from console.uploading.preview import Preview
from console.uploading.tallies import Tally
from errors import UserError
from jobs.current_user import current_user_id
from tabular import Table, read_table
from tabular.reading import VOTES_UNSAID
from tabular.table import column_name

# The hidden field by which the form comes back to its file, and the button that lets go of it.
TOKEN, DISCARD = "checks-token", "discard checks"
WRONG_NAMED = 3
ROLES = {"role": "kind of check", "label": "right answer", "prior": "context", "question": "text"}


class ChecksPreview(Preview):
    def __init__(self, token: str, sent: QueryDict) -> None:
        super().__init__(kept.files_in(kept.folder_of(current_user_id() or 0, token)), sent)
        self.token = token
        # The questions that the checks must answer, as far as the builder has them.
        self.task: Task | None = None
        self.warnings: list[str] = []

    def read(self) -> None:
        if not self.files:
            raise UserError(kept.GONE)
        table = read_table(self.files[0], SETTINGS, self.said)
        self.tables, self.facts = [table], [counted(len(table.rows), "check")]
        self.roles = {name: name for name in SETTINGS} | ROLES
        roles = (cell.strip().lower() or "gold" for cell in table.column(table.find("role")))
        self.tallies = [Tally("Kind", "Checks", Counter(roles))]
        if self.task:
            self._tally_answers(table, self.task)

    def _tally_answers(self, table: Table, task: Task) -> None:
        """Count the right answers to each question, and mark those that it does not take."""
        from annotation.imports.reading import purpose_of  # Loads pandas, which the builder does without.

        # A column that workers see is an item's field, whatever question has its name.
        keys = {column_name(key): key for key in task.by_key if column_name(key) not in task.columns}
        keys |= {"label": task.main.key} if task.main else {}
        questions = purpose_of(task, VOTES_UNSAID).questions or {}
        for column in (column for column in table.header if column in keys):
            asked, cells = questions[keys[column]], [cell.strip() for cell in table.column(column)]
            assert asked.takes and asked.wants
            counts = Counter(filter(None, cells))
            wrong = [cell for cell in counts if not asked.takes(cell)]
            self.roles[column] = ROLES["label"]
            title = "Right answer" if task.only else f"Right answer to {keys[column]}"
            self.tallies.append(Tally(title, "Checks", counts, wrong))
            self.warnings += [
                f"Row {table.row_numbers[cells.index(cell)]} has the answer {cell[:60]!r}, but {asked.wants(cell)}."
                for cell in wrong[:WRONG_NAMED]
            ]

    def checks(self) -> list[dict[str, Any]]:
        return read_checks(self.files[0], self.said)


def checks_sent(sent: Any, file: UploadedFile | None) -> ChecksPreview | None:
    """The file that was chosen just now, or the one that the form already held."""
    if file:
        # What was said of another file does not hold for this one.
        return ChecksPreview(kept.keep(current_user_id() or 0, [file]), QueryDict())
    token = sent.get(TOKEN, "") if isinstance(sent, QueryDict) else ""
    return ChecksPreview(token, sent) if token.isalnum() and sent.get(ACTION) != DISCARD else None
