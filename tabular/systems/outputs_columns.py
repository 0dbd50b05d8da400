"""Finds which columns of a table of outputs hold the prompt, the system and the outputs, or asks."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from errors import UserError
from tabular.labels import as_number
from tabular.reading import BY_FILE, NONE, Reading, Unclear
from tabular.table import Table, column_name


class OutputReading(Reading, omit_defaults=True, frozen=True, kw_only=True):
    """How a file becomes outputs. Where a part lists several names, commas stand between them."""

    # The columns that a worker reads first, and those that tell prompts apart or NONE.
    prompt: str = ""
    prompt_id: str = ""
    # A column, BY_FILE where each file or sheet is one system's, or NONE where each has a column.
    system: str = ""
    # A column, or one for each system.
    output: str = ""
    # The systems to keep.
    systems: str = ""
    # A name in SAMPLES, one in ALIKE_NAMES and one in EMPTY_CELLS.
    samples: str = ""
    alike_names: str = ""
    empty: str = ""


SAMPLES = {
    "all": "if they are several samples",
    "first": "to keep the first",
    "last": "to keep the last",
}
ALIKE_NAMES = {"same": "if they are one system", "apart": "if they are different systems"}
EMPTY_CELLS = {"output": "if the system wrote nothing", "missing": "if it was not given the prompt"}

# The likeliest first. Of those in a later group, a table with one of an earlier group has no need.
PROMPTS = (
    ("prompt", "instruction", "question", "query"),
    ("messages", "conversation", "input", "source", "src", "source_text", "article", "document", "context"),
)
# What goes with a prompt, as Alpaca's `input` goes with its `instruction`.
WITH_PROMPT = ("input", "context", "passage", "article", "document")
PROMPT_IDS = ("prompt_id", "question_id", "instruction_id", "seg_id", "segment_id", "example_id")
SYSTEMS = ("system", "model", "generator", "engine", "system_name", "model_name", "system_id", "model_id")
OUTPUTS = (
    (
        "output",
        "response",
        "completion",
        "generation",
        "hypothesis",
        "hyp",
        "prediction",
        "model_output",
        "mt",
    ),
    ("answer", "translation", "summary", "reply", "candidate", "text", "target"),
)
EXPECTED = [*PROMPTS[0], *PROMPTS[1], *PROMPT_IDS, *SYSTEMS, *OUTPUTS[0], *OUTPUTS[1]]
NO_SYSTEM = re.compile(
    r"(.*_)?(id|idx|index|ref|references?|gold|truth|expected|target|label|category|domain|dataset|topic|task"
    r"|lang|language|split|notes?|comments?|title|url|date|prompt|rationale|reason|explanation)(_?\d+)?|(reference|gold|expected|unnamed:)_.*"
)
KNOWN_SYSTEM = re.compile(
    r"gpt|claude|gemini|gemma|llama|mi[sx]tral|qwen|deepseek|deepl|nllb|^(system|model)_(?![ab12]$)\w+$"
)
PAIRED = re.compile(r"(system|model|generator)_?[ab12]")
# A column whose cells are shorter, and repeat, holds a category.
CATEGORY_LENGTH = 30


class Roles(NamedTuple):
    prompt: list[str]
    prompt_id: list[str]
    # A column, BY_FILE or NONE.
    system: str
    output: list[str]

    def parts(self) -> dict[str, str]:
        """As the parts of a reading."""
        lists = {part: ",".join(getattr(self, part)) or NONE for part in ("prompt", "prompt_id", "output")}
        return lists | {"system": self.system}


def roles_in(table: Table, reading: OutputReading, are_several: bool) -> Roles:
    """The role of each column. `are_several` says whether the table was joined from several files or sheets."""
    prompt = _said(table, reading, "prompt") or _prompt(table, _said(table, reading, "output"))
    output = _said(table, reading, "output")
    system = NONE if output[1:] and not reading.system else _system(table, reading, prompt, are_several)
    prompt_id = (
        [] if reading.prompt_id == NONE else _said(table, reading, "prompt_id") or _prompt_id(table, system)
    )
    free = [name for name in table.header if name and name not in (*prompt, *prompt_id, system)]
    if system == NONE:
        output = output or _system_columns(table, free)
    elif output[1:]:
        problem = "With a column for each system, the headings name the systems"
        raise Unclear(problem, "system", {NONE: "to go by the headings"})
    else:
        output = output or [_one_of(table, OUTPUTS, free, "output")]
    if taken := [name for name in output if name not in free]:
        raise Unclear(
            f"The column {taken[0]} cannot hold the outputs and be something else too", "output", free
        )
    if system in (*prompt, *prompt_id):
        problem = f"The column {system} names the system, so it is no part of the prompt"
        raise Unclear(problem, "prompt" if system in prompt else "prompt_id", free)
    return Roles(prompt, prompt_id, system, output)


def names_in(given: str, known: Collection[str], spelled: Callable[[str], str] = str.strip) -> list[str]:
    """The names in a list with commas. A known name may have commas of its own."""
    pieces, names = given.split(","), []
    longest = 1 + max((name.count(",") for name in known), default=0)
    while pieces:
        size = next((n for n in range(longest, 1, -1) if spelled(",".join(pieces[:n])) in known), 1)
        names.append(spelled(",".join(pieces[:size])))
        del pieces[:size]
    return list(dict.fromkeys(filter(None, names)))


def _said(table: Table, reading: OutputReading, part: str) -> list[str]:
    names = names_in(getattr(reading, part), table.header, column_name)
    if unknown := [name for name in names if name not in table.header]:
        raise Unclear(f"{table.name} has no column named {unknown[0][:60]}", part, table.header)
    return list(map(table.require, names))


def _one_of(table: Table, usual: Sequence[Sequence[str]], among: Sequence[str], part: str) -> str:
    """The one column with a usual heading, of the first group that has any."""
    for group in usual:
        if (found := [name for name in among if name in group])[1:]:
            problem = f"{table.name} has the columns {' and '.join(found)}, and either could be the {part}"
            raise Unclear(problem, part, found)
        if found:
            return table.require(found[0])
    raise Unclear(f"It is not clear which column of {table.name} holds the {part}", part, among)


def _prompt(table: Table, outputs: Sequence[str]) -> list[str]:
    free = [name for name in table.header if name not in outputs]
    main = _one_of(table, PROMPTS, free, "prompt")
    return [main, *(name for name in free if name in WITH_PROMPT and name != main)]


def _system(table: Table, reading: OutputReading, prompt: Sequence[str], are_several: bool) -> str:
    if reading.system in (BY_FILE, NONE):
        return reading.system
    if said := _said(table, reading, "system"):
        return said[0]
    if set(SYSTEMS) & set(table.header):
        return _one_of(table, [SYSTEMS], table.header, "system")
    if len(paired := list(filter(PAIRED.fullmatch, table.header))) > 1:
        raise UserError(
            f"{table.name} holds pairs already, by {' and '.join(paired[:2])}: import it as plain items."
        )
    if "winner" in table.header and not reading.output:
        raise UserError(
            f"{table.name} holds votes, in its column winner: give it to `turnout rank`, or give --output."
        )
    if not (reading.output or {*OUTPUTS[0], *OUTPUTS[1]} & set(table.header) - {"target", "answer", "text"}):
        # Beside a column for each system, those three hold the reference.
        has_one_text = len(_texts_among(table, [name for name in table.header if name not in prompt])) < 2
        return BY_FILE if are_several and has_one_text else NONE
    if are_several:
        return BY_FILE
    others = dict.fromkeys((name for name in table.header if name not in prompt), "")
    problem = f"It is not clear which column of {table.name} names the system"
    raise Unclear(problem, "system", others | {NONE: "if each system has a column"})


def _prompt_id(table: Table, system: str) -> list[str]:
    if set(PROMPT_IDS) & set(table.header):
        return [_one_of(table, [PROMPT_IDS], table.header, "prompt_id")]
    if "id" not in table.header:
        return []
    # Where a row is an output, an `id` that never comes twice is the output's.
    return ["id"] if system == NONE or len(set(table.column("id"))) < len(table.rows) else []


def _system_columns(table: Table, free: Sequence[str]) -> list[str]:
    texts = [name for name in _texts_among(table, free) if name not in ("answer", *PROMPTS[1])]
    if len(texts) < 2:
        others = dict.fromkeys(free, "")
        problem = f"It is not clear which column of {table.name} names the system, or which hold the outputs"
        raise Unclear(problem, "output" if len(free) > 2 else "system", others)
    # A system may answer with numbers, or always refuse. Beside `gpt4`, a column `gpt4_bleu` is no other system.
    named = {name: found[0] for name in free if (found := KNOWN_SYSTEM.search(name))}
    taken = {named.get(name) for name in texts}
    if odd := [
        name for name in named if named[name] not in taken and not name.startswith(("system_", "model_"))
    ]:
        choices = {",".join([*texts, *odd]): "if it does", ",".join(texts): "if not"}
        raise Unclear(f"The column {odd[0]} of {table.name} may hold a system's outputs", "output", choices)
    return texts


def _texts_among(table: Table, names: Sequence[str]) -> list[str]:
    """The columns that could be a system's: neither numbers, categories nor a reference."""
    texts = []
    for name in (name for name in names if name and not NO_SYSTEM.fullmatch(name)):
        cells = [cell for cell in table.column(name) if cell.strip()]
        is_category = 2 * len(set(cells)) <= len(cells) and max(map(len, cells), default=0) < CATEGORY_LENGTH
        if not (is_category or all(as_number(cell) for cell in cells)):
            texts.append(name)
    return texts
