"""Sorts the other columns of a table of outputs into those of the prompt and those of each output."""

from collections import defaultdict
from typing import NamedTuple

from tabular.reading import NONE
from tabular.systems.outputs import Outputs, system_heading


class OtherColumns(NamedTuple):
    # By name, its place in a row.
    of_prompt: dict[str, int]
    # By name and system, its place in a row.
    of_output: dict[str, dict[str, int]]


def other_columns(outputs: Outputs) -> OtherColumns:
    """A column is the prompt's if no prompt's rows differ in it. `gpt4_bleu` is the `bleu` of the column `gpt4`."""
    table, roles = outputs.table, outputs.roles
    taken = {
        "",
        roles.prompt[0],
        roles.system,
        *roles.output,
        *(roles.prompt_id if len(roles.prompt_id) < 2 else []),
    }
    places = {name: table.header.index(name) for name in table.header if name not in taken}
    others = OtherColumns({}, defaultdict(dict))
    for name, place in places.items():
        if roles.system == NONE and (owned := _owner(name, outputs)):
            others.of_output[owned[0]][owned[1]] = place
        elif roles.system == NONE or name in roles.prompt or _is_shared(place, outputs):
            others.of_prompt[name] = place
        else:
            others.of_output[name] = dict.fromkeys(outputs.systems, place)
    return others


def _owner(name: str, outputs: Outputs) -> tuple[str, str] | None:
    """What a column holds, and for which system, if its name starts or ends with a system's."""
    for column in sorted(outputs.roles.output, key=len, reverse=True):
        for rest in (name.removeprefix(f"{column}_"), name.removesuffix(f"_{column}")):
            if rest != name:
                return rest, system_heading(outputs.table, column)
    return None


def _is_shared(place: int, outputs: Outputs) -> bool:
    rows = outputs.table.rows
    return all(
        len({rows[output.row][place].strip() for output in prompt.outputs.values()}) == 1
        for prompt in outputs.prompts
    )
