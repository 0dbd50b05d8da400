"""What `turnout rank` found, and the files that it writes."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from agreement.systems.analysis import Analysis
from agreement.systems.results import System
from errors import UserError
from reports.systems.reported import as_json
from tabular.writing import Sheet, write_table

TABLES = ("csv", "xlsx")


class Ranked(NamedTuple):
    title: str
    # By question key.
    analyses: Mapping[str, Analysis]
    # Only for a file: the flags that would read it in the same way, and what was left out or assumed.
    reading: Mapping[str, Any] = {}
    notes: Sequence[str] = ()

    def as_json(self) -> dict[str, Any]:
        """Every ranking under `questions`, and the first at the top level too."""
        found = as_json(self.analyses)
        return found | {"notes": [*self.notes, *found["notes"]], "reading": dict(self.reading)}


def check_out(path: Path, sources: Sequence[Path]) -> None:
    """Refuse, before the work, a file that cannot be written."""
    from reports.systems.render.documents import FORMATS

    suffixes = (*FORMATS, "json", *TABLES)
    if path.suffix.lower()[1:] not in suffixes:
        raise UserError(f"Cannot write {path.name}: give a name that ends in .{', .'.join(suffixes)}.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
        raise UserError(f"{path.name} is one of the files that are read: give --out another name.")


def write_out(ranked: Ranked, path: Path) -> None:
    suffix = path.suffix.lower()[1:]
    if suffix == "json":
        path.write_text(json.dumps(ranked.as_json(), allow_nan=False, indent=2), encoding="utf-8")
    elif suffix in TABLES:
        rows = [
            [key, *msgspec.structs.astuple(system)]
            for key, analysis in ranked.analyses.items()
            for system in analysis.systems
        ]
        write_table(Sheet(["question", *System.__struct_fields__], rows), path)
    else:
        from reports.systems.render.documents import ranking_file

        # A document is read apart from the command, and so carries what was left out of the file.
        analyses = {
            key: msgspec.structs.replace(analysis, notes=[*analysis.notes, *ranked.notes])
            for key, analysis in ranked.analyses.items()
        }
        path.write_bytes(ranking_file(analyses, suffix, ranked.title))
