"""The columns of a dataset of outputs, and the fields of its items."""

from annotation.datasets.balancing import Drawn
from annotation.datasets.columns import Columns
from annotation.datasets.drafts import ItemDraft
from annotation.questions.compare import is_mirrored
from tabular.systems.outputs import Outputs
from tabular.systems.outputs_fields import other_columns

PROMPT_ID, PROMPT, SYSTEM, OUTPUT = "prompt_id", "prompt", "system", "output"
LONG_TEXT = 100


class ItemMaker:
    """Makes items of `size` outputs. Where that is several, each output's columns end in its number."""

    def __init__(self, outputs: Outputs, size: int) -> None:
        self.outputs = outputs
        self.endings = [f"_{number}" for number in range(1, size + 1)] if size > 1 else [""]
        self.names = [PROMPT_ID, PROMPT, *(name + end for end in self.endings for name in (SYSTEM, OUTPUT))]
        others = other_columns(outputs)
        # By the name that the items have for each of the table's other columns, where it stands in a row.
        self.of_output = {self._add(name, self.endings): places for name, places in others.of_output.items()}
        renamed = {name: self._add(name, [""]) for name in others.of_prompt}
        self.of_prompt = {renamed[name]: place for name, place in others.of_prompt.items()}
        first, *further = outputs.roles.prompt
        self.prompt_place = outputs.table.header.index(first)
        self.context = [
            (PROMPT, first.replace("_", " ")),
            *((renamed[n], n.replace("_", " ")) for n in further),
        ]

    def columns(self) -> Columns:
        systems = {OUTPUT + end: SYSTEM + end for end in self.endings}
        columns = Columns(
            self.names,
            whole=True,
            context=self.context,
            systems=systems,
            prompt=PROMPT_ID,
            system_count=len(self.outputs.systems),
            of_outputs=[
                name + end for name in self.of_output if self._is_short(name) for end in self.endings
            ],
        )
        if len(systems) == 1:
            columns.text = OUTPUT
        elif len(systems) == 2:
            (columns.text, columns.other), columns.ids = systems, list(systems.values())
        return columns

    def item(self, key: str, drawn: Drawn) -> ItemDraft:
        prompt, rows = self.outputs.prompts[drawn.prompt], self.outputs.table.rows
        fields = {PROMPT_ID: prompt.id, PROMPT: rows[prompt.row][self.prompt_place]}
        any_row = rows[next(iter(prompt.outputs.values())).row]
        for name, place in self.of_prompt.items():
            fields[name] = rows[prompt.row][place] if name in dict(self.context) else any_row[place]
        for end, number in zip(self.endings, drawn.systems, strict=False):
            system = self.outputs.systems[number]
            output = prompt.outputs[system]
            fields |= {SYSTEM + end: system, OUTPUT + end: output.text}
            row = rows[output.row]
            fields |= {name + end: row[at[system]] for name, at in self.of_output.items() if system in at}
        is_pair = len(self.endings) == 2
        mirrored = is_pair and is_mirrored(key, [fields[OUTPUT + end] for end in self.endings])
        filled = {name: cell for name, cell in fields.items() if cell and not cell.isspace()}
        return ItemDraft(key, filled, prompt.id, mirrored=mirrored)

    def _is_short(self, name: str) -> bool:
        """Whether a column of each output is no text that a worker might need, as a retrieved passage is."""
        places, rows = set(self.of_output[name].values()), self.outputs.table.rows
        return all(len(row[place]) < LONG_TEXT for row in rows for place in places)

    def _add(self, name: str, endings: list[str]) -> str:
        """List one of the table's columns, and return its name, which is another if its own is taken."""
        while any(name + end in self.names for end in endings):
            name = f"file_{name}"
        self.names += [name + end for end in endings]
        return name
