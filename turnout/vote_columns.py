"""The flags of every command that reads a file of votes."""

from argparse import Action, ArgumentParser, Namespace
from typing import Any


class Listed(Action):
    """Reads `--item a --item b` as `--item a,b`."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, name: Any, flag: str | None = None
    ) -> None:
        earlier = getattr(namespace, self.dest)
        setattr(namespace, self.dest, f"{earlier},{name}" if earlier else name)


def add_column_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--item",
        metavar="COLUMN",
        action=Listed,
        help="the column that says what was judged, or several as A,B",
    )
    parser.add_argument(
        "--worker", metavar="COLUMN", help="the column that says who judged, or the raters' columns as A,B,C"
    )
    parser.add_argument("--label", metavar="COLUMN", help="the column or question that holds the label")
