"""A study's instructions, which change only here, so that each version is kept."""

from annotation.models import Study
from annotation.studies import audit
from annotation.studies.locking import locked
from errors import UserError
from jobs.current_user import current_user_name

MAX_LENGTH = 100_000


def keep_version(study: Study) -> None:
    """Record the instructions that the study's row has, under its version's number."""
    study.instructions_versions.update_or_create(
        number=study.instructions_version, defaults={"text": study.instructions, "by": current_user_name()}
    )


def set_instructions(study: Study, text: str, keep_last: bool = False) -> bool:
    """Make a new version, under the study's lock. False if the text is the same.

    Until someone has come, there is nobody to tell of a change, and the first version is rewritten.
    With `keep_last` it never is, since a round that is over has it.
    """
    if text == study.instructions:
        return False
    if keep_last or study.round > 1 or study.workers.exists() or study.publications.exists():
        study.instructions_version += 1
    study.instructions = text
    study.save(update_fields=["instructions", "instructions_version"])
    keep_version(study)
    return True


def edit_instructions(study: Study, text: str, seen: int | None = None) -> int:
    """Change the instructions at any time, and return their version. `seen` is the one that was edited."""
    if len(text) > MAX_LENGTH or "\0" in text:
        raise UserError(f"Instructions can have up to {MAX_LENGTH:,} characters, and no NUL.")
    with locked(study.id) as study:
        if text != study.instructions and seen not in (None, study.instructions_version):
            raise UserError(
                "Nothing changed: someone has edited the instructions since you opened that page."
            )
        if set_instructions(study, text):
            audit.record(study, f"Changed the instructions, now version {study.instructions_version}")
    return study.instructions_version
