from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.plurals import counted
from annotation.studies import pooling
from annotation.studies.editing import add_items, find_study
from annotation.studies.instructions import edit_instructions
from annotation.studies.layout import PagesHeld
from annotation.studies.rounds import DRAWS, undo_round
from errors import UserError
from operations.rounds import listed_rounds
from tabular.files import read_text
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        add = parser.add_mutually_exclusive_group().add_argument
        add("--pool", type=int, nargs="+", metavar="N", help="report these rounds together")
        add("--apart", type=int, metavar="N", help="take a round out of its pool")
        add("--leave-out", type=int, metavar="N", help="leave a round out of the final labels")
        add("--include", type=int, metavar="N", help="count it in them again")
        add("--grow", action="store_true", help="grow the open round to the whole dataset")
        add("--instructions", type=Path, metavar="FILE", help="make this Markdown the next version")
        add("--undo", type=int, metavar="N", help="remove the latest round, if it has no votes")
        parser.add_argument(
            "--take-pages-back", action="store_true", help="with --undo: even if some are being answered"
        )

    def run(self, study: str, **options: Any) -> Result:
        found, added = find_study(study), 0
        if options["pool"]:
            pooling.pool(found, options["pool"])
        elif options["apart"] is not None:
            pooling.set_apart(found, options["apart"])
        elif options["leave_out"] is not None:
            pooling.count_in_final_labels(found, options["leave_out"], False)
        elif options["include"] is not None:
            pooling.count_in_final_labels(found, options["include"], True)
        elif options["grow"]:
            added = add_items(found, None)
        elif options["instructions"]:
            edit_instructions(found, read_text(options["instructions"]))
        elif options["undo"] is not None:
            try:
                undo_round(found, options["undo"], options["take_pages_back"])
            except PagesHeld as held:
                raise UserError(f"{held} Wait, or give --take-pages-back.") from None
        found = find_study(study)
        return {
            "study": found.name,
            "round": found.round,
            "instructions_version": found.instructions_version,
            "added": added,
            "rounds": list(map(asdict, listed_rounds(found))),
        }

    def describe(self, result: Result) -> str:
        lines = [f"Added {counted(result['added'], 'item')}."] if result["added"] else []
        for row in result["rounds"]:
            facts = [counted(row["items"], "item"), counted(row["votes"], "vote")]
            facts.append(f"version {row['instructions_version']} of the instructions")
            if others := [r["round"] for r in result["rounds"] if r["pool"] == row["pool"] and r is not row]:
                facts.append(f"pooled with {pooling.in_words(others)}")
            if not row["in_final_labels"]:
                facts.append("left out of the final labels")
            lines.append(f"Round {row['round']} ({row['state']}; {DRAWS[row['draw']]}): {', '.join(facts)}")
        return "\n".join(lines)
