"""The preview of a table of checks, which stands in the builder's form until that is saved."""

from collections import Counter
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from annotation.plurals import counted
from annotation.work.checks import SETTINGS, read_checks
from console.uploading import kept
from console.uploading.doubts import ACTION
from console.uploading.preview import Preview
from errors import UserError
from jobs.current_user import current_user_id
from tabular import read_table

# The hidden field by which the form comes back to its file, and the button that lets go of it.
TOKEN, DISCARD = "checks-token", "discard checks"
ROLES = {"role": "kind of check", "label": "right answer", "prior": "context", "question": "text"}


class ChecksPreview(Preview):
    def __init__(self, token: str, sent: QueryDict) -> None:
        super().__init__(kept.files_in(kept.folder_of(current_user_id() or 0, token)), sent)
        self.token = token

    def read(self) -> None:
        if not self.files:
            raise UserError(kept.GONE)
        table = read_table(self.files[0], SETTINGS, self.said)
        self.tables, self.facts = [table], [counted(len(table.rows), "check")]
        self.roles = {name: name for name in SETTINGS} | ROLES
        roles = (cell.strip().lower() or "gold" for cell in table.column(table.find("role")))
        labels = (cell.strip() for cell in table.column(table.find("label")) if cell.strip())
        self.labels = {"Kinds": dict(Counter(roles)), "Right answers": dict(Counter(labels).most_common())}

    def checks(self) -> list[dict[str, Any]]:
        return read_checks(self.files[0], self.said)


def checks_sent(sent: Any, file: UploadedFile | None) -> ChecksPreview | None:
    """The file that was chosen just now, or the one that the form already held."""
    if file:
        # What was said of another file does not hold for this one.
        return ChecksPreview(kept.keep(current_user_id() or 0, [file]), QueryDict())
    token = sent.get(TOKEN, "") if isinstance(sent, QueryDict) else ""
    return ChecksPreview(token, sent) if token.isalnum() and sent.get(ACTION) != DISCARD else None
