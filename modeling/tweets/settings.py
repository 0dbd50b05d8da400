"""The resources that the second paper's models use. docs/paper-tweets.md describes each."""

from pathlib import Path
from typing import Literal

from errors import UserError
from modeling.base import NoSettings
from modeling.vectors import DEFAULT

LARGE, SMALL = 100, 25


class WordSettings(NoSettings):
    vectors: str = DEFAULT
    acronyms: str = ""


class Resources(WordSettings):
    """Keys are read from the environment, because settings are stored and shown."""

    # Where the paper uses 25 dimensions. Empty means the same source as `vectors`.
    small_vectors: str = ""
    mpqa: str = ""
    norms: str = ""
    # A hub model, or "google".
    topics: str = DEFAULT
    snippets: str = ""
    search: Literal["", "wikipedia", "searxng"] = ""


def resource_file(path: str) -> Path:
    if not (file := Path(path).expanduser()).is_file():
        raise UserError(f"There is no file {path}.")
    return file


def resource_lines(path: str) -> list[str]:
    return resource_file(path).read_text("utf-8-sig", errors="replace").splitlines()
