from typing import Any

from django.core.management.base import CommandParser

from annotation.datasets import find_dataset
from annotation.design import preset, preset_names
from annotation.studies import create_study, shortfall
from turnout.command import Result, TurnoutCommand

CHANGES = {
    "items": "how many items to draw",
    "items_per_page": "items that a worker gets at once",
    "votes_per_item": "votes wanted for each item",
    "lease_seconds": "how long a worker may hold a page",
    "reward": "pay for a page, in cents or pence",
    "seed": "seed of the draw",
}


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--dataset", required=True)
        parser.add_argument("--preset", required=True, choices=preset_names())
        for name, meaning in CHANGES.items():
            parser.add_argument(f"--{name.replace('_', '-')}", type=int, metavar="N", help=meaning)
        parser.add_argument(
            "--show-handles",
            dest="mask_handles",
            action="store_false",
            default=None,
            help="do not mask @names",
        )

    def run(self, study: str, dataset: str, **options: Any) -> Result:
        design = preset(options["preset"], **{name: options[name] for name in [*CHANGES, "mask_handles"]})
        made = create_study(study, find_dataset(dataset), design)
        return {
            "study": made.name,
            "items": made.item_count,
            "pages": made.page_count,
            "votes_per_item": made.votes_per_item,
            "path": made.path,
            "notes": shortfall(made, design),
        }

    def describe(self, result: Result) -> str:
        made = "{study} is open: {items:,} items on {pages:,} pages, {votes_per_item} votes each.".format(
            **result
        )
        return "\n".join([made, *result["notes"], f"Its link is {result['path']} under `turnout serve`."])
