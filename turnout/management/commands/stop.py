from typing import Any

from django.core.management.base import CommandParser

from annotation.studies.editing import find_study
from crowds.catalogue import CROWDS
from crowds.models import Publication
from crowds.publishing import halt, publications_of
from turnout.command import Result, TurnoutCommand
from turnout.crowd_status import after_sync, describe_status


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--crowd", choices=list(CROWDS), help="default: all")
        how = parser.add_mutually_exclusive_group()
        how.add_argument("--pause", action="store_true", help="until `publish` resumes it")
        how.add_argument(
            "--delete", action="store_true", help="also delete the HITs whose work is all decided"
        )

    def run(self, study: str, crowd: str | None, pause: bool, delete: bool, **options: Any) -> Result:
        publications = publications_of(find_study(study), crowd)
        # Asked to pause them all, it leaves alone those that are already stopped.
        for publication in [
            p for p in publications if crowd or not pause or p.state != Publication.State.STOPPED
        ]:
            halt(publication, "pause" if pause else "delete" if delete else "stop")
        return after_sync(publications, self.progress)

    def describe(self, result: Result) -> str:
        return describe_status(result)
