"""Puts a release in its place whole, and only over a release that nobody has changed."""

import hashlib
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from errors import UserError

# By path, the hash of each file that was written. Hidden, so that no reader takes it for data.
MANIFEST = ".turnout-release"
# What a file manager leaves behind.
LITTER = (".DS_Store", "Thumbs.db")


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """An empty folder to write in. It takes the place of `out` if nothing goes wrong."""
    out = out.resolve()
    _require_replaceable(out)
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{out.name}-", dir=out.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        yield new
        (new / MANIFEST).write_text(json.dumps(_hashes(new), indent=1))
        _require_replaceable(out)
        try:
            if out.exists():
                out.rename(old)
            new.rename(out)
        except BaseException:
            if old.exists() and not out.exists():
                old.rename(out)
            raise


def _require_replaceable(out: Path) -> None:
    if not out.exists():
        return
    if not out.is_dir():
        raise UserError(f"{out} is a file: name a folder.")
    if Path.cwd().is_relative_to(out):
        raise UserError(f"A release replaces its folder, and you are in {out}: name a folder within it.")
    if not any(path.name not in LITTER for path in out.iterdir()):
        return
    try:
        written = dict(json.loads((out / MANIFEST).read_text()))
    except (OSError, ValueError, TypeError):
        raise UserError(f"{out} is not empty, and is no release: name a new folder.") from None
    for name, digest in _hashes(out).items():
        if written.get(name) != digest:
            how = "changed" if name in written else "added"
            raise UserError(
                f"{name} was {how} since {out} was released, and would be lost: move it, or name a new folder."
            )


def _hashes(folder: Path) -> dict[str, str]:
    hashes = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.name not in (MANIFEST, *LITTER):
            with path.open("rb") as file:
                hashes[path.relative_to(folder).as_posix()] = hashlib.file_digest(file, "sha256").hexdigest()
    return hashes
