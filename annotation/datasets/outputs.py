"""Makes a dataset of systems' outputs: an item for each output, or for each set to compare or rank."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from annotation.datasets.balancing import Drawn, balanced_sets, sets_on, whole_prompts
from annotation.datasets.drafts import DatasetDraft, FunnelStep
from annotation.datasets.output_items import ItemMaker
from annotation.datasets.recipe import OUTPUTS, Recipe
from annotation.datasets.storing import check_name, store_dataset
from annotation.models import Dataset
from annotation.questions.rank import MAX_RANKED
from annotation.validation import convert
from errors import UserError
from jobs.progress import Progress, silent
from tabular.reading import Unclear
from tabular.systems.outputs import UNSAID, OutputReading, Outputs, read_outputs
from tabular.systems.outputs_notes import notes_on

# Without a size, a sample of so many items is made where all would be more.
USUAL_SIZE, MAX_SIZE = 10_000, 200_000
# So many systems are all ranked at once. More are ranked in sets of the second number.
RANKED_WHOLE, USUAL_SET = 5, 4
ROLES = ("prompt", "prompt_id", "system", "output")


class Way(NamedTuple):
    title: str
    hint: str
    # What one of its items is.
    noun: str


DESIGNS = {
    "rate": Way("Rate each output", "A score for each system, on your own scales", "output"),
    "compare": Way("Compare two", "The easiest to judge, and good for close systems", "pair"),
    "rank": Way("Rank several", "More comparisons from each reading", "set"),
    "mark": Way("Mark errors", "What goes wrong, by MQM's categories", "output"),
}


class Drawing(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Which items to make of the outputs."""

    to: Literal["rate", "compare", "rank", "mark"]
    # The most items to make.
    size: Annotated[int, Meta(ge=1, le=MAX_SIZE)] | None = None
    # How many outputs are ranked at once.
    set_size: Annotated[int, Meta(ge=2, le=MAX_RANKED)] | None = None
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0

    def together(self, systems: int) -> int:
        """How many outputs an item has."""
        if self.to != "rank":
            return 2 if self.to == "compare" else 1
        return min(self.set_size or (systems if systems <= RANKED_WHOLE else USUAL_SET), systems)

    def possible(self, outputs: Outputs) -> int:
        """How many items there are to draw from."""
        size = self.together(len(outputs.systems))
        counts = [len(prompt.outputs) for prompt in outputs.prompts]
        return sum(counts) if self.to in ("rate", "mark") else sum(sets_on(count, size) for count in counts)

    def count(self, outputs: Outputs) -> int:
        """How many items it makes. The usual sample of single outputs ends with a whole prompt."""
        usual = USUAL_SIZE
        if self.to in ("rate", "mark"):
            usual -= usual % len(outputs.systems)
        return min(self.size or usual, self.possible(outputs))


def drawing_of(settings: dict[str, Any]) -> Drawing:
    """A checked Drawing, of those of the settings that are its own and are given."""
    return convert(
        {name: settings[name] for name in Drawing.__struct_fields__ if settings.get(name) is not None},
        Drawing,
    )


def import_outputs(
    name: str,
    paths: Sequence[str | Path],
    drawing: Drawing,
    reading: OutputReading = UNSAID,
    progress: Progress = silent,
) -> Dataset:
    check_name(name)
    return store_dataset(name, draft_outputs(paths, drawing, reading, progress), progress)


def draft_outputs(
    paths: Sequence[str | Path], drawing: Drawing, reading: OutputReading, progress: Progress = silent
) -> DatasetDraft:
    """Read tables of outputs, and draw their items. Nothing is stored."""
    progress(0, "Reading the outputs")
    outputs = read_outputs(paths, reading)
    progress(0.3, "Drawing the items")
    return draft_of(outputs, drawing, [Path(path).name for path in paths])


def draft_by(recipe: Recipe, paths: Sequence[str | Path], progress: Progress) -> DatasetDraft:
    """Read tables of outputs as a recipe says."""
    said = {name: value for name, value in recipe.settings.items() if name not in Drawing.__struct_fields__}
    reading = convert(recipe.of_tables().parts() | recipe.roles | said, OutputReading)
    return draft_outputs(paths, drawing_of(recipe.settings), reading, progress)


def draft_of(outputs: Outputs, drawing: Drawing, files: list[str]) -> DatasetDraft:
    """The items, in an order whose every beginning is balanced."""
    require_rivals(outputs, drawing)
    maker = ItemMaker(outputs, drawing.together(len(outputs.systems)))
    drawn = islice(_drawn(outputs, drawing), drawing.count(outputs))
    items = [maker.item(str(number), each) for number, each in enumerate(drawn, 1)]
    possible, kept = drawing.possible(outputs), sum(len(prompt.outputs) for prompt in outputs.prompts)
    unit = f"{DESIGNS[drawing.to].noun}s"
    funnel = [
        FunnelStep(step="Outputs read", unit="outputs", removed=0, left=outputs.count),
        FunnelStep(
            step="Other systems, or repeated", unit="outputs", removed=outputs.count - kept, left=kept
        ),
        *(
            [FunnelStep(step=f"Possible {unit}", unit=unit, removed=0, left=possible)]
            if unit != "outputs"
            else []
        ),
        FunnelStep(
            step="Not in the sample",
            unit=unit,
            removed=possible - len(items),
            left=len(items),
            option="--size",
        ),
    ]
    parts, of_tables = outputs.reading.parts(), outputs.reading.of_tables().parts()
    roles = {role: parts[role] for role in ROLES}
    said = {part: given for part, given in parts.items() if part not in roles | of_tables}
    return DatasetDraft(
        columns=replace(maker.columns(), made_for=drawing.to),
        items=items,
        files=files,
        funnel=funnel,
        notes=outputs.table.notes + notes_for(outputs, drawing),
        settings=msgspec.to_builtins(drawing) | said,
        recipe=Recipe(importer=OUTPUTS, roles=roles, **of_tables),
    )


def require_rivals(outputs: Outputs, drawing: Drawing) -> None:
    """Refuse outputs that could give no ranking."""
    if len(outputs.every_system) < 2:
        problem = (
            f"{outputs.table.name} has only the system {outputs.every_system[0]}, and a ranking needs two"
        )
        raise Unclear(problem, "system" if len(outputs.table.header) > 3 else "output", outputs.table.header)
    if len(outputs.systems) < 2:
        raise UserError("Choose at least two systems.")
    if not drawing.possible(outputs):
        problem = "No prompt has the outputs of two systems"
        raise Unclear(problem, "prompt_id" if outputs.roles.prompt_id else "prompt", outputs.table.header)


def notes_for(outputs: Outputs, drawing: Drawing) -> list[str]:
    """What to know about these outputs, and about a sample that is too small to rank them."""
    size = drawing.together(len(outputs.systems))
    notes = notes_on(outputs, size > 1)
    needed = len(outputs.systems) if size == 1 else -(-(len(outputs.systems) - 1) // (size - 1))
    if drawing.count(outputs) < needed:
        notes.append(f"It takes at least {needed:,} items to rank {len(outputs.systems):,} systems.")
    return notes


def _drawn(outputs: Outputs, drawing: Drawing) -> Iterator[Drawn]:
    numbers = {system: number for number, system in enumerate(outputs.systems)}
    present = [dict.fromkeys(sorted(map(numbers.__getitem__, prompt.outputs))) for prompt in outputs.prompts]
    if (size := drawing.together(len(numbers))) > 1:
        return balanced_sets(present, size, drawing.seed)
    prompts = whole_prompts(present, drawing.seed)
    return (Drawn(prompt, (system,)) for prompt, systems in prompts for system in systems)
