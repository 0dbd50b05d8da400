"""Opens an upload's files, in the same way for its preview and for its job."""

from collections.abc import Sequence
from pathlib import Path

from annotation.datasets.from_table import HEADINGS
from annotation.datasets.table_reader import TableReader
from annotation.media.bundle import Bundle
from annotation.media.listing import read_bundle
from annotation.studies.study_file import StudyFile, read_study_file
from errors import UserError
from tabular import Reading, Table
from tabular.files import read_text


def is_study_file(file: Path) -> bool:
    return file.suffix.lower() == ".toml"


def study_and_data(files: Sequence[Path]) -> tuple[StudyFile, list[Path]]:
    """The one study file among these, and the others."""
    study, *others = filter(is_study_file, files)
    if others:
        raise UserError("Send one study file at a time.")
    return read_study_file(read_text(study), study.name), [file for file in files if file != study]


def table_of_items(bundle: Bundle, reading: Reading, is_plain: bool) -> Table:
    """The table as both its preview and its job read it. If it `is_plain`, it is never taken for another kind."""
    reader = TableReader(reading)
    return read_bundle(bundle, reader, [] if is_plain else reader.expected(HEADINGS))
