"""Stopping early: a page starts with two seats, and gets one more while any of its items is in doubt.

Pages are judged when a worker finds none to do, and in each sync. A vote itself does no extra work.
The statistics are imported on first use, so that the web process starts without pandas.
"""

import json
from typing import TYPE_CHECKING, Any

from annotation import sql
from annotation.models import Page, Study
from annotation.studies.counting import recoded, recoding_of
from annotation.work import seats

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

# Each block of so many items is judged on its own votes, which bounds the time under the study's lock.
BLOCK_ITEMS = 5000
# No seat of the page is free, leased, or kept for a HIT.
FULL = """p.free_seats = 0 AND p.withheld_seats + (
              SELECT COUNT(*) FROM annotation_assignment
              WHERE page_id = p.id AND seated AND state = 'submitted') >= p.votes_wanted"""


def agreement_sample(study: Study, frame: "pd.DataFrame") -> "np.ndarray":
    """Which of the counted votes, given in order of id, agreement figures may use."""
    import numpy as np

    from agreement.stopping import unconditional

    return unconditional(frame) if study.stop_early else np.ones(len(frame), bool)


def judge_next_block(study: Study) -> bool:
    """Settle pages, or open another seat on them, under the study's lock. False if none was waiting."""
    waiting = study.stop_early and sql.rows(
        f"""SELECT id FROM annotation_page p
            WHERE study_id = %s AND round = %s AND withheld_seats > 0 AND NOT settled AND {FULL} LIMIT 1""",
        study.id,
        study.round,
    )
    if not waiting:
        return False
    [(origin,)] = sql.rows(
        "SELECT MIN(id) FROM annotation_page WHERE study_id = %s AND round = %s", study.id, study.round
    )
    length = BLOCK_ITEMS // study.items_per_page
    first = waiting[0][0] - (waiting[0][0] - origin) % length
    _judge(study, first, first + length - 1)
    return True


def judge_all(study: Study) -> None:
    """Judge every page that is waiting for it."""
    while judge_next_block(study):
        pass


def _judge(study: Study, first_id: int, last_id: int) -> None:
    """Judge the full pages between two ids, settled ones too, since more is now known about their workers."""
    block = f"p.id BETWEEN %s AND %s AND p.study_id = %s AND p.round = %s AND p.purpose = 'work' AND {FULL}"
    values = first_id, last_id, study.id, study.round
    counted = sql.rows(
        f"""SELECT v.item_id, v.worker_id, v.answers FROM annotation_page p
            JOIN annotation_assignment a ON a.page_id = p.id JOIN annotation_vote v ON v.assignment_id = a.id
            WHERE {block} AND v.status = 'counted'""",
        *values,
    )
    in_doubt = _items_in_doubt(study, counted)
    pages = sql.rows(
        f"SELECT id, item_ids, settled FROM annotation_page p WHERE {block} AND withheld_seats > 0", *values
    )
    unsettled = {page_id for page_id, item_ids, _ in pages if in_doubt.intersection(json.loads(item_ids))}
    newly_settled = [page_id for page_id, _, settled in pages if not settled and page_id not in unsettled]
    Page.objects.filter(id__in=newly_settled).update(settled=True)
    seats.open_withheld(study, sorted(unsettled))


def _items_in_doubt(study: Study, counted: list[tuple[Any, ...]]) -> set[int]:
    import pandas as pd

    from agreement.stopping import doubtful
    from agreement.votes import Votes

    question = study.task.stopping
    given = [(item, worker, json.loads(answers).get(question.key)) for item, worker, answers in counted]
    frame = pd.DataFrame(given, columns=["item", "worker", "label"]).dropna()
    if frame.empty:
        return set()
    recoding = recoding_of(study, question, frame["item"].unique().tolist())
    votes = Votes.of(
        frame.assign(label=recoded(recoding, map(question.coarse, frame["label"]), frame["item"]))
    )
    verdicts = doubtful(votes, study.method == "majority", question.discard or None)
    return set(verdicts.index[verdicts])
