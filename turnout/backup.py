"""One archive with the database as it stood at one moment, the stored files and the secret key."""

import gzip
import os
import shutil
import sqlite3
import subprocess
import tarfile
import tempfile
import zlib
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection

from errors import UserError

SECRETS = ("secret_key", "first_password", "private_password")
# Trained models, and datasets' images and audio.
FOLDERS = ("runs", "media")


def back_up(archive: Path, with_files: bool = True) -> None:
    """Workers can go on voting meanwhile. The archive appears only once it is whole."""
    if not archive.parent.is_dir():
        raise UserError(f"There is no folder {archive.parent}.")
    with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
        dump, draft = Path(scratch, f"database.{connection.vendor}"), Path(scratch, "draft")
        if connection.vendor == "sqlite":
            with closing(sqlite3.connect(dump)) as copy:
                connection.ensure_connection()
                connection.connection.backup(copy)
        else:
            _postgres("pg_dump", "--format=custom", f"--file={dump}")
        with tarfile.open(draft, "w:gz", compresslevel=1, dereference=True) as tar:
            parts = {dump.name: dump, **{name: settings.TURNOUT_HOME / name for name in SECRETS}}
            if with_files:
                parts |= {f"files/{name}": Path(settings.MEDIA_ROOT, name) for name in FOLDERS}
            for name, path in parts.items():
                if path.exists():
                    tar.add(path, name, filter=_without_owner)
        draft.replace(archive)


def restore(archive: Path) -> None:
    """Into an empty install only, so that it can overwrite nothing."""
    if connection.introspection.table_names():
        raise UserError(
            "This install already has a database: restore into a new TURNOUT_HOME, or an empty DATABASE_URL."
        )
    with tempfile.TemporaryDirectory(dir=settings.TURNOUT_HOME) as scratch:
        try:
            with tarfile.open(archive, "r:gz") as tar:
                tar.extractall(scratch, filter="data")
                # Reading on to the end checks the archive's checksum.
                tar.fileobj.read()  # type: ignore[call-arg]
        except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile):
            raise UserError(f"{archive.name} is damaged, or is not a backup.") from None
        dump = Path(scratch, f"database.{connection.vendor}")
        if not dump.exists():
            raise UserError(f"{archive.name} holds no backup of a {connection.display_name} database.")
        if Path(scratch, "files").exists():
            shutil.copytree(
                Path(scratch, "files"), settings.MEDIA_ROOT, copy_function=shutil.move, dirs_exist_ok=True
            )
        for name in SECRETS:
            if Path(scratch, name).exists():
                Path(scratch, name).replace(settings.TURNOUT_HOME / name)
        if connection.vendor == "sqlite":
            with closing(sqlite3.connect(dump)) as source:
                source.backup(connection.connection)
        else:
            _postgres("pg_restore", "--no-owner", "--no-privileges", "--single-transaction", str(dump))


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def _postgres(program: str, *arguments: str) -> None:
    """The address goes in the environment, since other users can see a command's arguments."""
    database = connection.settings_dict
    address = {
        f"PG{name}": str(database[name]) for name in ("HOST", "PORT", "USER", "PASSWORD") if database[name]
    }
    if mode := database["OPTIONS"].get("sslmode"):
        address["PGSSLMODE"] = mode
    if not shutil.which(program):
        raise UserError(f"Backups of PostgreSQL need {program}: install its client programs.")
    command = [program, f"--dbname={database['NAME']}", *arguments]
    done = subprocess.run(command, env=os.environ | address, capture_output=True, text=True)
    if done.returncode:
        raise UserError(f"{program} failed: {' '.join(done.stderr.split())[:300]}")
