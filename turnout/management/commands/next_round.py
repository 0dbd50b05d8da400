from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from annotation.models import Round, Study
from annotation.plurals import counted
from annotation.studies.design import changed
from annotation.studies.editing import find_study
from annotation.studies.quotas import quota_in_words
from annotation.studies.rounds import DRAWS, next_design
from annotation.studies.study_file import located, read_study_file
from annotation.validation import BadDesign
from crowds.syncing import sync_now
from errors import UserError
from operations.rounds import begin_as_asked, items_again
from tabular.files import read_text
from turnout.command import Result, TurnoutCommand

OTHER_DRAWS = {
    Round.Draw.SAME: "the last round's items again",
    Round.Draw.DISPUTED: "the disputed items that nobody has ruled on",
    Round.Draw.ALL: "every item that has no votes which count toward the final labels",
}


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--items", type=int, metavar="N", help="default: as many fresh ones as the last round had"
        )
        parser.add_argument(
            "--file", type=Path, metavar="TOML", help="a study file, or only the settings to change"
        )
        draws = parser.add_mutually_exclusive_group()
        for draw, meaning in OTHER_DRAWS.items():
            draws.add_argument(f"--{draw}", dest="draw", action="store_const", const=draw.value, help=meaning)
        parser.add_argument("--instructions", type=Path, metavar="FILE", help="Markdown")
        parser.add_argument("--votes-per-item", type=int, metavar="N", help="votes wanted for each item")
        parser.add_argument(
            "--overlap", type=int, metavar="N", help="the percentage of pages that get so many"
        )
        parser.add_argument("--paused", action="store_true", help="let nobody start until it is resumed")
        parser.add_argument("--check", action="store_true", help="only say what it would do")

    def run(
        self, study: str, items: int | None, file: Path | None, draw: str | None, **options: Any
    ) -> Result:
        found, draw = find_study(study), draw or Round.Draw.FRESH.value
        design, text = next_design(found, draw), read_text(file) if file else ""
        if file:
            source = read_study_file(text, file.name, design)
            source.check_against(found.dataset)
            design = source.design
        design = changed(
            design,
            instructions=options["instructions"] and read_text(options["instructions"]),
            votes_per_item=options["votes_per_item"],
            overlap=options["overlap"],
        )
        among = items_again(found, draw)
        with transaction.atomic():
            try:
                found, notes = begin_as_asked(
                    found, design, draw, among, items, seen=found.round, paused=options["paused"]
                )
            except BadDesign as bad:
                raise (located(bad, text, file.name) if file else bad) from None
            transaction.set_rollback(options["check"])
        if not options["check"]:
            notes += self.tell_crowds(found)
        return {
            "study": found.name,
            "round": found.round,
            "draw": draw,
            "items": found.item_count,
            "pages": found.page_count,
            "votes_per_item": found.votes_per_item,
            "overlap": found.overlap,
            "stop_early": found.stop_early,
            "instructions_version": found.instructions_version,
            "state": None if options["check"] else found.state,
            "notes": notes,
        }

    def tell_crowds(self, study: Study) -> list[str]:
        """Send the stop now, as no Celery worker may be running. The round has begun, so a failure is a note."""
        notes = []
        for publication in study.publications.exclude(next_sync_at=None):
            try:
                sync_now(publication, self.progress)
            except UserError as error:
                notes.append(
                    f"{publication.crowd} may still be recruiting: run `turnout sync` again. {error}"
                )
        return notes

    def describe(self, result: Result) -> str:
        verb = f"is {result['state']}, on" if result["state"] else "would take"
        votes = quota_in_words(result["votes_per_item"], result["overlap"], result["stop_early"])
        begun = f"Round {result['round']} of {result['study']} {verb} {DRAWS[result['draw']]}"
        return "\n".join([f"{begun}: {counted(result['items'], 'item')}, {votes}.", *result["notes"]])
