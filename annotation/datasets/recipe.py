"""How a dataset was made from its files, so that it can be made again."""

import shlex
from typing import Any

import msgspec

from annotation.models import Dataset
from tabular.reading import NONE, Reading, as_flags, flag_of

ITEMS, REDDIT, TWEETS = "import_items", "import_reddit", "import_tweets"
OUTPUTS = "import_outputs"
# By command, the path of its function from a recipe, files and a progress to a draft.
# A package that imports a corpus adds its own.
IMPORTERS = {
    ITEMS: "annotation.datasets.from_table.draft_by",
    OUTPUTS: "annotation.datasets.outputs.draft_by",
}
# Where `Dataset.columns_json` keeps it.
STORED_AS = "recipe"
MOST_FILES_NAMED = 20


class Recipe(Reading, omit_defaults=True, frozen=True, kw_only=True):
    """The reading of a dataset's tables, and all else that its import was told. It holds no cell."""

    importer: str = ITEMS
    files: list[str] = []
    # By role, its column. An empty one leaves the role unfilled, and one that is absent goes by its usual heading.
    roles: dict[str, str] = {}
    context: list[str] = []
    # A corpus's filters, but for those that are off, or how items were drawn from outputs.
    settings: dict[str, Any] = {}
    # What came of it, by which other data can be told what it lacks.
    item_count: int = 0
    columns: list[str] = []

    def flags(self) -> dict[str, Any]:
        """How its tables were read, by the names of its command's flags."""
        roles = {role: column or NONE for role, column in self.roles.items()}
        return self.of_tables().parts() | roles | ({"context": self.context} if self.context else {})

    def command(self) -> str:
        """The command that imports its files in this way."""
        words = [f"turnout {self.importer} NAME", shlex.join(self.files) or "FILE...", as_flags(self.flags())]
        for name, value in self.settings.items():
            given = value if isinstance(value, list) else str(value)
            words.append(flag_of(name) if value is True else as_flags({name: given}))
        return " ".join(filter(None, words))


def recipe_of(dataset: Dataset) -> Recipe | None:
    """How a dataset was imported. One that came with a file of votes has no recipe."""
    if dataset.source == Dataset.Source.VOTES:
        return None
    # Release 0.1.0 kept only what the import was told.
    if stored := dataset.columns_json.get(STORED_AS):
        recipe = msgspec.convert(stored, Recipe)
    elif dataset.source == Dataset.Source.POSTS:
        recipe = Recipe(importer=REDDIT if dataset.kind == Dataset.Kind.PAIRS else TWEETS)
    else:
        recipe = Recipe(
            roles=dataset.settings.get("columns", {}), context=dataset.settings.get("context", [])
        )
    return completed(recipe, dataset.files, dataset.settings, dataset.item_count)


def completed(recipe: Recipe, files: list[str], settings: dict[str, Any], item_count: int) -> Recipe:
    """A recipe with the parts that a dataset keeps in fields of their own."""
    filters = {} if recipe.importer == ITEMS else msgspec.json.decode(msgspec.json.encode(settings))
    return msgspec.structs.replace(
        recipe,
        files=files if len(files) <= MOST_FILES_NAMED else [],
        settings={name: value for name, value in filters.items() if value is not False and value != []},
        item_count=item_count,
    )
