from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.models import Study, Vote
from annotation.plurals import counted
from crowds.ledger import doubt_open_entries
from marketplace import payouts
from turnout.backup import restore
from turnout.command import Result, TurnoutCommand
from turnout.database import prepare_database


class Command(TurnoutCommand):
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, file: Path, **options: Any) -> Result:
        restore(file)
        prepare_database()
        doubt_open_entries()
        payouts.doubt_what_is_owed()
        notes = [warning] if (warning := payouts.warning()) else []
        return {"studies": Study.objects.count(), "votes": Vote.objects.count(), "notes": notes}

    def describe(self, result: Result) -> str:
        studies = counted(result["studies"], "study", "studies")
        return "\n".join([f"Restored {studies}, with {counted(result['votes'], 'vote')}.", *result["notes"]])
