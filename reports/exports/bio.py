"""A study's spans as CoNLL BIO: every worker's, or those that were merged."""

from collections.abc import Collection
from typing import NamedTuple

from annotation.models import Study
from annotation.questions.spans import Spans
from annotation.studies.counting import showings
from annotation.studies.scopes import final_scopes
from errors import UserError
from reports.exports.rounds import rounds_of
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
    study: Study,
    table: str,
    key: str = "",
    real_ids: bool = False,
    withheld: Collection[str] = (),
    round: int | None = None,
) -> BioFile:
    """One question's spans in the table of votes or of labels. `key` may be empty if only one is about spans."""
    if table not in TABLES:
        raise UserError(f"Only the tables {' and '.join(TABLES)} have spans to write as BIO.")
    forms = _forms(study, table, round)
    key = _key(study, forms, key)
    by_round = {number: form for (number, each), form in forms.items() if each == key}
    items = {item.key: item for _, item in showings(study, study.dataset.items.all())}
    rows = export_table(study, table, real_ids, withheld, round).records()
    counted = [row for row in rows if table != "votes" or row["status"] == "counted"]
    markings = []
    for row in counted:
        about = {"item": row["item"]} | ({"worker": row["worker"]} if table == "votes" else {})
        # The final labels of a question have one form, whichever round an item's are from.
        number = row["round"] if table == "votes" and study.round > 1 else max(by_round)
        if number in by_round and row.get(key) is not None:
            about |= {"round": str(row["round"])} if study.round > 1 else {}
            about |= {"simulated": "true"} if row.get("simulated") is True else {}
            markings.append(Marking(about, by_round[number].text_of(items[row["item"]]), spans_in(row[key])))
    bio = as_bio(markings)
    more = {"uncounted_votes": len(rows) - len(counted), "unanswered": len(counted) - len(markings)}
    lost = bio.lost | {what: count for what, count in more.items() if count}
    return BioFile(bio.content, key, bio.sentences, lost)


def _forms(study: Study, table: str, round: int | None) -> dict[tuple[int, str], Spans]:
    """By round and key, the table's questions about spans."""
    if table == "labels" and round is None:
        scopes = final_scopes(study)
    else:
        scopes = [(view, view.task.questions) for view in rounds_of(study, round)]
    return {(view.round, q.key): q for view, questions in scopes for q in questions if isinstance(q, Spans)}


def _key(study: Study, forms: dict[tuple[int, str], Spans], key: str) -> str:
    keys = list(dict.fromkeys(each for _, each in forms))
    if not keys:
        raise UserError(f"{study} has no question about spans, so it cannot be written as BIO.")
    if key not in keys and (key or len(keys) > 1):
        raise UserError(f"BIO holds one question about spans: give --question, from {', '.join(keys)}.")
    return key or keys[0]
