"""Brings the database up to date, so that no command needs a set-up step before it."""

import sys

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from mistakes import UserError


def prepare_database() -> None:
    if not _pending()[0]:
        return
    from filelock import FileLock

    from turnout.backup import back_up

    with FileLock(settings.TURNOUT_HOME / "migrate.lock"):
        is_pending, has_data = _pending()
        if is_pending and has_data:
            archive = (
                settings.TURNOUT_HOME / "backups" / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.tar.gz"
            )
            archive.parent.mkdir(exist_ok=True)
            back_up(archive, with_files=False)
            print(f"Upgrading the database. A copy from before is in {archive}.", file=sys.stderr)
        call_command("migrate", verbosity=0, interactive=False)


def _pending() -> tuple[bool, bool]:
    """Whether any migration is still to be applied, and whether any has been."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if any(
        app in loader.migrated_apps for app, _ in set(loader.applied_migrations) - set(loader.disk_migrations)
    ):
        raise UserError("This database was written by a newer Turnout: upgrade, or restore a backup.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes())), bool(loader.applied_migrations)
