"""Tells whether files plainly hold systems' outputs."""

from collections.abc import Sequence
from pathlib import Path

from errors import UserError
from tabular.files import gather
from tabular.loading import table_header
from tabular.reading import Unclear
from tabular.systems.outputs import read_outputs
from tabular.systems.outputs_columns import EXPECTED, KNOWN_SYSTEM, OUTPUTS, PROMPTS, SYSTEMS

# With one of these, the outputs have been judged already.
JUDGED = {"label", "winner", "worker", "rater", "annotator"}
# The doubts that arise only once the columns are known to be those of outputs.
OF_OUTPUTS = ("samples", "alike_names", "empty", "prompt_id")


def are_outputs(paths: Sequence[str | Path]) -> bool:
    """Whether the headings say so, and most prompts have outputs of several systems."""
    with gather(paths) as files:
        header, are_several = set(table_header(files[0], EXPECTED)), len(files) > 1
    has_rows = header & {*OUTPUTS[0], *OUTPUTS[1]} and (are_several or header & set(SYSTEMS))
    has_columns = sum(bool(KNOWN_SYSTEM.search(name)) for name in header) > 1
    if header & JUDGED or not (header & {*PROMPTS[0], *PROMPTS[1]} and (has_rows or has_columns)):
        return False
    try:
        prompts = read_outputs(paths).prompts
    except UserError as error:
        is_named = has_columns or bool(header & set(SYSTEMS))
        return is_named and isinstance(error, Unclear) and error.part in OF_OUTPUTS
    return 2 * sum(len(prompt.outputs) > 1 for prompt in prompts) > len(prompts)
