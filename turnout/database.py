"""Brings the database up to date, so that no command needs a set-up step before it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from annotation import sql
from errors import UserError


def has_database() -> bool:
    """Whether there is one yet. To ask SQLite anything would make it."""
    return connection.vendor != "sqlite" or Path(connection.settings_dict["NAME"]).exists()


def prepare_database() -> None:
    if not _pending()[0]:
        return
    from turnout.backup import back_up

    with alone():
        is_pending, has_data = _pending()
        if is_pending and has_data:
            archive = (
                settings.TURNOUT_HOME / "backups" / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.tar.gz"
            )
            archive.parent.mkdir(exist_ok=True)
            back_up(archive, with_files=False)
            print(f"Upgrading the database. A copy from before is in {archive}.", file=sys.stderr)
        call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def alone() -> Iterator[None]:
    """Processes that start together, on however many machines, set the database up one at a time."""
    if connection.vendor == "sqlite":
        from filelock import FileLock

        with FileLock(settings.TURNOUT_HOME / "migrate.lock"):
            yield
        return
    sql.execute("SELECT pg_advisory_lock(hashtext('turnout'))")
    try:
        yield
    finally:
        sql.execute("SELECT pg_advisory_unlock_all()")


def _pending() -> tuple[bool, bool]:
    """Whether any migration is still to be applied, and whether any has been."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if any(
        app in loader.migrated_apps for app, _ in set(loader.applied_migrations) - set(loader.disk_migrations)
    ):
        raise UserError("This database was written by a newer Turnout: upgrade, or restore a backup.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes())), bool(loader.applied_migrations)
