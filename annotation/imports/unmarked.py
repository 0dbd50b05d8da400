"""The errors of an MQM file that no span can hold, such as omissions. A ranking must count them too."""

from annotation.models import Study
from annotation.questions.text import Text
from errors import UserError
from tabular.mqm import NAME, UNMARKED

QUESTION = Text(key=UNMARKED, prompt="Errors that have no span, such as omissions", required=False)


def may_lack_errors(study: Study) -> bool:
    """Whether it has votes from an MQM file, and no question that could take their errors without a span."""
    return UNMARKED not in study.task.by_key and study.uploads.filter(tool=NAME).exists()


def require_every_error(study: Study) -> None:
    if may_lack_errors(study):
        raise UserError(
            "Its votes from an MQM file lack any errors that have no span, such as omissions, so the penalties "
            "could be wrong. Give that file to `turnout rank`, or import it under a new name."
        )
