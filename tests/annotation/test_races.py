"""Workers who race each other through four server processes."""

import csv
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from annotation.models import Assignment
from annotation.work.workers import admit, work_path
from tests.support.studies import Visitor, text_study


def at_once(function, arguments):
    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(function, arguments))


def test_eight_workers_and_two_seats_make_two_leases(http):
    study = text_study(2, votes_per_item=1)
    visitors = at_once(lambda _: Visitor(study, http), range(8))
    assert (
        len({assignment.page_id for assignment in Assignment.objects.all()})
        == Assignment.objects.count()
        == 2
    )
    assert sum("No page is free" in visitor.reply.text for visitor in visitors) == 6


def test_a_form_sent_twice_at_once_is_stored_once(http):
    study = text_study(3, items_per_page=3)
    visitor = Visitor(study, http)
    replies = at_once(lambda form: http.post(visitor.path, data=form), [visitor.form()] * 2)
    assert [reply.status_code for reply in replies] == [200, 200]
    assert study.votes.count() == 3


def test_a_start_button_pressed_twice_makes_one_worker(http):
    study = text_study()
    at_once(lambda _: http.post(study.path, data={"visit": "same"}), range(4))
    assert study.workers.count() == 1


def test_every_acknowledged_vote_is_exported_and_no_item_is_over_its_quota(http, turnout, tmp_path):
    study = text_study(50, votes_per_item=4)
    workers = [admit(study, "link", str(n)) for n in range(10)]

    def work(worker):
        visitor, acknowledged = Visitor(client=http, path=work_path(worker)), []
        while visitor.assignment:
            number = int(visitor.reply.text.split(">Question ")[1].split("?")[0])
            label = ["IQ", "RQ"][(number + worker.id) % 2]
            visitor.vote(label)
            acknowledged.append((f"t{number}", worker.pseudonym, label))
        return acknowledged

    acknowledged = [vote for votes in at_once(work, workers) for vote in votes]
    turnout("export", study.name, "--out", tmp_path / "votes.csv")
    rows = csv.DictReader((tmp_path / "votes.csv").read_text().splitlines())
    assert sorted((row["item"], row["worker"], row["label"]) for row in rows) == sorted(acknowledged)
    assert Counter(item for item, _, _ in acknowledged) == {f"t{n}": 4 for n in range(50)}


def test_exports_are_whole_while_workers_vote(http, turnout, tmp_path):
    study = text_study(20_000, items_per_page=5)
    with ThreadPoolExecutor(4) as pool:
        voting = [
            pool.submit(lambda: [v.vote() for v in [Visitor(study, http)] for _ in range(40)])
            for _ in range(4)
        ]
        for table in ("votes", "labels", "votes"):
            assert (
                turnout("export", study.name, "--table", table, "--out", tmp_path / "out.csv")["votes"] % 5
                == 0
            )
        assert [len(worker.result()) for worker in voting] == [40] * 4
