"""The flags of every command that reads a file of votes."""

from argparse import ArgumentParser


def add_column_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--item", metavar="COLUMN", help="the column that says what was judged")
    parser.add_argument(
        "--worker", metavar="COLUMN", help="the column that says who judged, or the raters' columns as A,B,C"
    )
    parser.add_argument("--label", metavar="COLUMN", help="the column or question that holds the label")
