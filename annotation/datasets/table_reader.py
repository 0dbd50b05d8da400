"""Reads an import's tables, and finds the column that has each role."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from annotation.datasets.recipe import Recipe
from errors import UserError
from tabular import Table, read_tables
from tabular.reading import NONE, UNSAID, Reading, Unclear
from tabular.table import shared_parts

# By role, the headings that its column usually has.
Headings = Mapping[str, Sequence[str]]


@dataclass
class TableReader:
    """Reads as the user said, and remembers what it used."""

    reading: Reading = UNSAID
    # By role, the file's own heading. An empty one, or NONE, leaves the role unfilled.
    columns: Mapping[str, str] = field(default_factory=dict)
    _readings: list[Reading] = field(default_factory=list)
    _roles: list[dict[str, str]] = field(default_factory=list)

    def expected(self, usual: Headings) -> list[str]:
        """The headings to look for: the user's own, or else the usual ones."""
        if unknown := set(self.columns) - set(usual):
            raise UserError(f"There is no role named {min(unknown)}: choose from {', '.join(usual)}.")
        own = [heading for heading in self.columns.values() if heading not in ("", NONE)]
        return own + [name for role, names in usual.items() if role not in self.columns for name in names]

    def read(self, paths: Iterable[str | Path], expected: Collection[str], splits: bool = False) -> Table:
        table = read_tables(paths, expected, splits, self.reading)
        # What the user said stays in the record, though the reader may have had nothing to add to it.
        table.reading = Reading(**self.reading.of_tables().parts() | table.reading.parts())
        self._readings.append(table.reading)
        return table

    def said_of(self, table: Table) -> dict[str, str]:
        """The user's headings, with an empty one for NONE unless the table has a column of that name."""
        return {
            role: "" if heading == NONE and NONE not in table.header else heading
            for role, heading in self.columns.items()
        }

    def roles(
        self, table: Table, usual: Headings, required: Collection[str] = (), first_wins: bool = False
    ) -> dict[str, str | None]:
        """By role, its column. Where several have its usual headings the user is asked, unless `first_wins`."""
        said, found, used = self.said_of(table), {}, {}
        for role, names in usual.items():
            present = [name for name in names if name in table.header]
            if role in said:
                found[role] = table.require(said[role]) if said[role] else None
            elif len(present) > 1 and not first_wins:
                problem = f"{table.name} has the columns {' and '.join(present)}, and either could be meant"
                raise Unclear(problem, role, present)
            else:
                found[role] = table.require(present[0]) if present else None
            if role in required and not found[role]:
                named = role if role in names else " or ".join(names[:2])
                problem = f"needs a column as its {role}" if present else f"has no column named {named}"
                raise Unclear(f"{table.name} {problem}", role, table.header)
            if found[role] or present:
                used[role] = found[role] or ""
        self._roles.append(used)
        return found

    def recipe(self, importer: str) -> Recipe:
        """What was used. Of several tables, the parts that they share."""
        first, *others = self._roles or [{}]
        shared = {role: name for role, name in first.items() if all(o.get(role) == name for o in others)}
        return Recipe(importer=importer, roles=shared, **shared_parts(self._readings or [UNSAID]))
