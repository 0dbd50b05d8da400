"""What all commands share: --json, progress on standard error, and mistakes in one sentence."""

import json
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from errors import UserError
from turnout.cli import COMMANDS
from turnout.database import prepare_database

Result = dict[str, Any]


class TurnoutCommand(BaseCommand):
    """Subclasses give `run`, and `describe` for people. They import heavy libraries inside `run`."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }
    uses_database = True
    _last_step = ""

    def run(self, *args: Any, **options: Any) -> Result:
        raise NotImplementedError

    def describe(self, result: Result) -> str:
        return "\n".join(f"{key}: {value}" for key, value in result.items())

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        self.help = COMMANDS[subcommand] + "."
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
        return parser

    def handle(self, *args: Any, **options: Any) -> None:
        self.as_json = options["json"]
        try:
            if self.uses_database:
                prepare_database()
            result = self.run(**options)
        except UserError as error:
            raise CommandError(str(error)) from None
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise CommandError(f"{place}{error.strerror or error}.") from None
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {str(error).strip().splitlines()[0]}") from None
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None
        finally:
            if self._last_step and sys.stderr.isatty():
                sys.stderr.write("\r\x1b[K")
        if result:
            self.show(result)

    def show(self, result: Result) -> None:
        self.stdout.write(json.dumps(result, allow_nan=False) if self.as_json else self.describe(result))
        self.stdout.flush()

    def progress(self, share: float, step: str) -> None:
        """A bar on a terminal; elsewhere, one line for each new step."""
        if sys.stderr.isatty():
            sys.stderr.write(f"\r\x1b[K{'█' * round(share * 24):░<24} {share:4.0%} {step}")
        elif step != self._last_step:
            self.stderr.write(step, style_func=str)
        self._last_step = step
