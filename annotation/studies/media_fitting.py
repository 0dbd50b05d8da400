"""Fits a design to its dataset's images and audio. Such a column is shown as what it is, and never as text."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from annotation.datasets.columns import Columns
from annotation.media.kinds import MEDIA_FORMATS, NOUNS
from annotation.models import Study
from annotation.questions.base import Question
from annotation.questions.shown import Shown
from annotation.validation import BadDesign
from errors import UserError

# By column, "image" or "audio".
Kinds = Mapping[str, str]


def usual_media(columns: Columns, taken: set[str]) -> list[Shown]:
    """For a study without `show`: the dataset's one column of media, unless it is `taken` by a role or a question."""
    left = [column for column in columns.media if column not in taken]
    if left and len(columns.media) > 1:
        # One of several may hold the answer.
        raise BadDesign("show", f"list the columns that workers see, and whether {left[0]} is among them")
    return [Shown(column, "") for column in left]


def fields_fitted(show: list[Shown], kinds: Kinds) -> list[Shown]:
    """The fields, each in the format of its column's files."""
    fitted = [replace(field, format=_format(field.column, field.format, kinds, "show")) for field in show]
    for field in fitted:
        _check_alt([field.alt] if field.alt else [], field.format, kinds, "show")
    return fitted


def question_fitted(question: Question, kinds: Kinds) -> Question:
    """The same for a question's own fields and its panes."""
    question = replace(question, show=fields_fitted(question.show, kinds))
    if panes := question.panes():
        formats = {_format(column, panes.format, kinds, "as") for column in panes.columns}
        if len(formats) > 1:
            raise BadDesign("fields", "they must be all texts, all images or all audio")
        if panes.alt and len(panes.alt) != len(panes.columns):
            raise BadDesign("alt", "give one column for each of the fields, in their order")
        _check_alt(list(panes.alt), format_ := formats.pop(), kinds, "alt")
        question = replace(question, format=format_)
    return question


def refuse_names_as_text(question: Question, kinds: Kinds) -> None:
    """Refuse a column of media in a prompt, among options, or wherever else its cell would be read out."""
    panes = question.panes()
    as_media = Counter([*(field.column for field in question.show), *(panes.columns if panes else ())])
    for column in Counter(question.columns()) - as_media:
        if column in kinds:
            raise BadDesign("", _would_be_named(column, kinds) + ": list it in `show`, or compare or rank it")


def require_files(study: Study) -> None:
    """Refuse to open a study whose dataset was read back from an export, which has no files."""
    if study.task.media and not study.dataset.items.filter(media__isnull=False).exists():
        raise UserError(
            f"The dataset {study.dataset} has only the names of its images or audio, so workers cannot be shown "
            "them. Import the table with its files, make a study of that, and add the votes to it."
        )


def _format(column: str, given: str, kinds: Kinds, setting: str) -> str:
    if column not in kinds and given in MEDIA_FORMATS:
        raise BadDesign(
            setting, f"the column {column} holds no {NOUNS[given]}: import the table together with its files"
        )
    if column in kinds and given not in ("text", "context", kinds[column]):
        raise BadDesign(
            setting, f"the column {column} holds {NOUNS[kinds[column]]}, so show it as {kinds[column]}"
        )
    return kinds.get(column, given)


def _check_alt(columns: list[str], format_: str, kinds: Kinds, setting: str) -> None:
    if columns and format_ not in MEDIA_FORMATS:
        raise BadDesign(setting, "only an image or a sound takes a description")
    for column in columns:
        if column in kinds:
            raise BadDesign(setting, _would_be_named(column, kinds) + ": give a column of words")


def _would_be_named(column: str, kinds: Kinds) -> str:
    return f"the column {column} holds {NOUNS[kinds[column]]}, and workers would read the files' names"
