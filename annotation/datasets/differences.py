"""Says how one import differs from another, without showing a cell of either."""

from collections.abc import Iterator, Sequence
from typing import Any

from annotation.datasets.recipe import ITEMS, Recipe
from tabular.table import column_name

COLUMNS_NAMED = 8


def differences(found: Recipe, wanted: Recipe) -> list[str]:
    """Each as a clause about `found`. Where their records agree, the difference lies in the items."""
    if found.importer != wanted.importer:
        return [f"it was read by {found.importer}, not {wanted.importer}"]
    clauses = []
    # A table's recipe lacks the columns if release 0.1.0 imported it, and then has only the roles that were named.
    is_old, wants_old = (recipe.importer == ITEMS and not recipe.columns for recipe in (found, wanted))
    if is_old and not wants_old:
        clauses.append("it was imported by release 0.1.0, which kept only the columns that have a role")
    elif wants_old:
        clauses += _in_roles(found, wanted, set() if is_old else set(wanted.roles))
    elif found.importer == ITEMS:
        clauses += _in_roles(found, wanted, {*found.roles, *wanted.roles})
        clauses += [*_in_context(found, wanted), *_in_columns(found.columns, wanted.columns)]
    elif found.roles and wanted.roles:
        clauses += _in_roles(found, wanted, {*found.roles, *wanted.roles})
    for name in sorted({*found.settings, *wanted.settings}):
        if (own := found.settings.get(name)) != (other := wanted.settings.get(name)):
            clauses.append(f"its {name} is {_setting(own)}, not {_setting(other)}")
    if wanted.item_count and found.item_count != wanted.item_count:
        clauses.append(f"it has {found.item_count:,} items, not {wanted.item_count:,}")
    if not clauses and wants_old:
        return [
            "the items differ, or their columns were named in another way, which counted in release 0.1.0"
        ]
    return clauses or ["the items differ in their content or their order"]


def _in_roles(found: Recipe, wanted: Recipe, roles: set[str]) -> Iterator[str]:
    for role in sorted(roles - {"prior"}):
        own, other = (column_name(recipe.roles.get(role, "")) for recipe in (found, wanted))
        if own != other:
            yield f"its {role} is {_column(own)}, not {_column(other)}"


def _in_context(found: Recipe, wanted: Recipe) -> Iterator[str]:
    """A prior counts as context."""
    own, other = (sorted({*each.context, each.roles.get("prior", "")} - {""}) for each in (found, wanted))
    if own != other:
        yield f"its context is {_listed(own)}, not {_listed(other)}"


def _in_columns(found: Sequence[str], wanted: Sequence[str]) -> Iterator[str]:
    for verb, names in (("lacks", set(wanted) - set(found)), ("also has", set(found) - set(wanted))):
        if names:
            yield f"it {verb} the column{'s' if len(names) > 1 else ''} {_listed(sorted(names))}"


def _column(name: str) -> str:
    return f"the column {name}" if name else "none"


def _setting(value: Any) -> str:
    if value is None or value is True:
        return "on" if value else "off"
    return _listed(list(map(str, value))) if isinstance(value, list) else str(value)


def _listed(names: Sequence[str]) -> str:
    named = [name[:40] for name in names[:COLUMNS_NAMED]]
    if len(names) > COLUMNS_NAMED:
        named.append(f"{len(names) - COLUMNS_NAMED:,} more")
    return f"{', '.join(named[:-1])} and {named[-1]}" if len(named) > 1 else "".join(named) or "none"
