"""A study's spans as CoNLL BIO: every worker's, or those that were merged."""

from collections.abc import Collection
from typing import NamedTuple

import msgspec

from annotation.models import Study
from annotation.questions.showing import Showing
from annotation.questions.spans import Spans
from annotation.sql import plain_values
from errors import UserError
from reports.exports.tables import export_table
from tabular.spans.bio import LOSSES, Marking, as_bio
from tabular.spans.record import spans_in

TABLES = ("votes", "labels")
LEFT_OUT = LOSSES | {
    "uncounted_votes": "Votes that do not count, such as late or excluded ones, were left out",
    "unanswered": "Rows with no answer to the question were left out",
}


class BioFile(NamedTuple):
    content: bytes
    question: str
    rows: int
    # By key of LEFT_OUT, how many.
    lost: dict[str, int]

    def notes(self) -> list[str]:
        return [f"{LEFT_OUT[key]}: {count:,}." for key, count in self.lost.items()]


def bio_file(
    study: Study, table: str, key: str = "", real_ids: bool = False, withheld: Collection[str] = ()
) -> BioFile:
    """One question's spans in the table of votes or of labels. `key` may be empty if only one is about spans."""
    if table not in TABLES:
        raise UserError(f"Only the tables {' and '.join(TABLES)} have spans to write as BIO.")
    question = _question(study, key)
    texts = {
        item: question.text_of(Showing(msgspec.json.decode(fields), study.task.said))
        for item, fields in plain_values(study.dataset.items.all(), "key", "fields")
    }
    rows = export_table(study, table, real_ids, withheld).records()
    counted = [row for row in rows if table != "votes" or row["status"] == "counted"]
    markings = []
    for row in (row for row in counted if row[question.key] is not None):
        about = {"item": row["item"]} | ({"worker": row["worker"]} if table == "votes" else {})
        about |= {"simulated": "true"} if row.get("simulated") is True else {}
        markings.append(Marking(about, texts[row["item"]], spans_in(row[question.key])))
    bio = as_bio(markings)
    more = {"uncounted_votes": len(rows) - len(counted), "unanswered": len(counted) - len(markings)}
    lost = bio.lost | {what: count for what, count in more.items() if count}
    return BioFile(bio.content, question.key, bio.sentences, lost)


def _question(study: Study, key: str) -> Spans:
    questions = {each.key: each for each in study.task.questions if isinstance(each, Spans)}
    if not questions:
        raise UserError(f"{study} has no question about spans, so it cannot be written as BIO.")
    if key not in questions and (key or len(questions) > 1):
        raise UserError(f"BIO holds one question about spans: give --question, from {', '.join(questions)}.")
    return questions[key or next(iter(questions))]
