"""The folder that holds everything Turnout stores."""

import os
import secrets
from pathlib import Path


def home_folder() -> Path:
    folder = Path(os.environ.get("TURNOUT_HOME") or "~/.turnout").expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def stored_secret(path: Path, size: int = 48) -> str:
    """A random text, made on first use. Processes that start together all get the same one."""
    if not path.exists():
        from filelock import FileLock

        with FileLock(path.with_name("secrets.lock")):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(size))
                draft.replace(path)
    return path.read_text().strip()
