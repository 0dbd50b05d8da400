"""A dataset's columns, and what each was imported as."""

from collections.abc import Mapping

import msgspec

Fields = Mapping[str, str]


class Columns(msgspec.Struct, omit_defaults=True):
    """The roles give a study its default fields, and a model its input."""

    # Every column, in the order of the file.
    names: list[str] = []
    # Whether they are all that a table had. A corpus, a file of votes and release 0.1.0 keep only some.
    whole: bool = False
    # The text to judge. With `other`, the two texts of a pair, which `ids` may name.
    text: str = ""
    other: str = ""
    ids: list[str] = []
    # What stands before the text: each column, and its title.
    context: list[tuple[str, str]] = []
    # The known label, which `Item.truth` holds.
    label: str = ""
    # By each column whose cells name files, "image" or "audio".
    media: dict[str, str] = {}
    # Only for systems' outputs. By each column of outputs, the column that names its system, and the prompt's id.
    systems: dict[str, str] = {}
    prompt: str = ""
    system_count: int = 0
    # What its items were made for: a name in `annotation.datasets.outputs.DESIGNS`.
    made_for: str = ""
    # Its columns that say something short of an output, such as a metric's score or the system's size.
    of_outputs: list[str] = []

    def __post_init__(self) -> None:
        if self.media:
            # PostgreSQL does not keep the order of an object's keys.
            self.media = {name: self.media[name] for name in self.names if name in self.media}
        if self.systems:
            self.systems = {name: self.systems[name] for name in self.names if name in self.systems}

    @property
    def pair(self) -> list[str]:
        return [self.text, self.other] if self.other else []

    @property
    def showable(self) -> list[str]:
        """The columns that cannot tell a worker which system wrote an output."""
        telling = {*self.systems.values(), *self.of_outputs}
        return [name for name in self.names if name not in telling]

    def text_of(self, fields: Fields) -> str:
        """The text to judge. A pair has none."""
        return "" if self.other else fields.get(self.text, "").strip()

    def context_of(self, fields: Fields) -> list[list[str]]:
        """The title and the text of each context that the item has."""
        return [[title, text] for column, title in self.context if (text := fields.get(column, "").strip())]

    def options_of(self, key: str, fields: Fields) -> list[dict[str, str]]:
        """The `id` and the `text` of each side of a pair."""
        ids = [fields.get(column, "") for column in self.ids] or [f"{key}:A", f"{key}:B"]
        return [
            {"id": id_, "text": fields.get(c, "").strip()} for id_, c in zip(ids, self.pair, strict=False)
        ]
