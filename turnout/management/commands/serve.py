import sys
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import connection

from turnout import serving
from turnout.command import Result, TurnoutCommand
from turnout.first_login import first_login


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks a free one")
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this machine only")
        parser.add_argument(
            "--processes", type=int, choices=range(1, 65), default=2, metavar="N", help="web processes"
        )
        parser.add_argument("--no-workers", action="store_true", help="leave jobs to `turnout worker`")

    def prepare(self) -> dict[str, str]:
        """Paths to point out beside the address, by name."""
        return {}

    def run(self, host: str, port: int, processes: int, no_workers: bool, **options: Any) -> Result:
        port = serving.free_port(host, port)
        login = first_login(host, sys.stdout.isatty())
        paths = self.prepare()
        connection.close()

        def ready(address: str) -> None:
            address = settings.TURNOUT_URL or address
            links = {name: address + path for name, path in paths.items()}
            self.show({"address": address + "/", **login, "links": links, "home": str(settings.TURNOUT_HOME)})

        serving.serve(host, port, processes, not no_workers, ready)
        return {}

    def describe(self, result: Result) -> str:
        rows = {
            "Address": result["address"],
            "Username": result.get("username"),
            "Password": result.get("password"),
            "Password is in": result.get("password_file"),
            **result["links"],
            "Stored in": result["home"],
        }
        lines = "\n".join(f"  {name + ':':<20}{value}" for name, value in rows.items() if value)
        return f"\nTurnout is running. Ctrl-C stops it.\n\n{lines}\n"
