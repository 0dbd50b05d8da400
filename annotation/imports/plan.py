"""What a file of votes makes, where there is no study for it yet."""

from dataclasses import dataclass, field

from annotation.datasets.columns import Columns
from annotation.datasets.drafts import ItemDraft
from annotation.imports.reading import AnswerFile
from annotation.questions.task import Task


@dataclass
class Plan:
    # The file's votes, by the keys of the task's questions.
    read: AnswerFile
    task: Task
    columns: Columns
    # Under the keys that the file has, however long.
    items: list[ItemDraft]
    truth_name: str
    title: str = ""
    method: str = "majority"
    source: str = "votes"
    # Only for a tool's export: by key, what the tool calls each question.
    names: dict[str, str] = field(default_factory=dict)
