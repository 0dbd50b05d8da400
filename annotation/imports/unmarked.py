"""The errors of an MQM file that no span can hold, such as omissions. A ranking must count them too."""

import pandas as pd

from annotation.models import Study
from annotation.questions.text import Text
from errors import UserError
from tabular.mqm import NAME
from tabular.votes.mqm import UNMARKED, unmarked_in

QUESTION = Text(key=UNMARKED, prompt="Errors that have no span, such as omissions", required=False)


def with_unmarked(votes: pd.DataFrame, listed: pd.DataFrame) -> pd.DataFrame:
    """The votes about spans, each with the errors that it lists too. Both have `item`, `worker` and `label`."""
    more = {
        (item, worker): unmarked_in(answer)
        for item, worker, answer in listed[["item", "worker", "label"]].to_numpy(object).tolist()
    }
    rows = zip(votes["item"], votes["worker"], votes["label"], strict=True)
    labels = [[*spans, *more.get((item, worker), ())] for item, worker, spans in rows]
    return votes.assign(label=pd.Series(labels, votes.index, object))


def may_lack_errors(study: Study) -> bool:
    """Whether it has votes from an MQM file, and no question that could take their errors without a span."""
    return UNMARKED not in study.task.by_key and study.uploads.filter(tool=NAME).exists()


def require_every_error(study: Study) -> None:
    if may_lack_errors(study):
        raise UserError(
            "Its votes from an MQM file lack any errors that have no span, such as omissions, so the penalties "
            "could be wrong. Give that file to `turnout rank`, or import it under a new name."
        )
