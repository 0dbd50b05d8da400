from typing import Any

from django.core.management.base import CommandParser

from annotation.datasets.outputs import DESIGNS, USUAL_SIZE, draft_outputs, drawing_of
from annotation.datasets.storing import check_name, store_dataset
from tabular.systems.outputs_columns import ALIKE_NAMES, EMPTY_CELLS, SAMPLES, OutputReading
from turnout.command import Result, TurnoutCommand
from turnout.management.importing import describe_import, import_result
from turnout.reading_flags import Listed, add_table_flags

COLUMNS = {
    "--prompt": "what the systems were given; several as A,B are all shown",
    "--prompt-id": "what tells prompts apart, several as A,B, or none for their texts",
    "--system": "the column that names the system, file for each file or sheet, or none if each has a column",
    "--output": "the column of outputs, or each system's column as A,B,C",
}


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("dataset", help="a name for the new dataset")
        parser.add_argument(
            "files", nargs="+", metavar="FILE", help="tables with a row, a column or a file for each system"
        )
        parser.add_argument(
            "--to", required=True, choices=DESIGNS, help="what people will do with the outputs"
        )
        parser.add_argument(
            "--systems", metavar="A,B", action=Listed, help="only these systems (default: all)"
        )
        parser.add_argument(
            "--size",
            type=int,
            metavar="N",
            help=f"the most items, as a balanced sample (default: {USUAL_SIZE})",
        )
        parser.add_argument(
            "--set-size", type=int, metavar="N", help="outputs to rank at once (default: up to 5, or else 4)"
        )
        parser.add_argument("--seed", type=int, metavar="N", help="seed of the draw (default: 0)")
        flags = parser.add_argument_group("where the outputs are, where the file leaves doubt")
        for flag, meaning in COLUMNS.items():
            flags.add_argument(flag, metavar="COLUMN", action=Listed, help=meaning)
        flags.add_argument(
            "--samples", choices=SAMPLES, help="which to keep of a system's outputs for one prompt"
        )
        flags.add_argument(
            "--alike-names", choices=ALIKE_NAMES, help="for names that differ only as Ours and ours do"
        )
        flags.add_argument("--empty", choices=EMPTY_CELLS, help="what an empty cell stands for")
        add_table_flags(parser)

    def run(self, dataset: str, files: list[str], **options: Any) -> Result:
        check_name(dataset)
        reading = OutputReading(**{part: options[part] or "" for part in OutputReading.__struct_fields__})
        draft = draft_outputs(files, drawing_of(options), reading, self.progress)
        stored = store_dataset(dataset, draft, self.progress)
        systems = {
            item.fields.get(column) for item in draft.items for column in draft.columns.systems.values()
        }
        prompts = len({item.thread for item in draft.items})
        return import_result(
            stored, draft, systems=len(systems - {None}), prompts=prompts, items=stored.item_count
        )

    def describe(self, result: Result) -> str:
        name = result["dataset"]
        return (
            f"{describe_import(result)}\nMake its study with `turnout create_study {name} --dataset {name}`."
        )
