"""The exports of a study with several rounds, and reading them back."""

import json

import pytest
from django.core.management import CommandError, call_command

from annotation.models import Comment, Study
from annotation.studies.design import changed, design_of
from annotation.studies.instructions import edit_instructions
from annotation.studies.references import asked_items
from annotation.studies.rounds import next_round
from errors import UserError
from reports.exports.card import data_card
from reports.exports.tables import OF_NO_ROUND, TABLES, export_table
from tests.console import uploading
from tests.support.every_type import answer_all
from tests.support.studies import Visitor, text_study

pytestmark = pytest.mark.django_db
SCALE = {"key": "label", "type": "scale", "prompt": "How polite?", "options": [1, 2, 3]}
WHY = {"key": "prior", "type": "text", "prompt": "Why?"}


def two_rounds(again=False, questions=None):
    """Two workers disagree on all of round 1, and agree on all of round 2."""
    study = text_study(24, design_items=12, votes_per_item=2, items_per_page=12)
    workers = [Visitor(study).finish(label) for label in ("RQ", "IQ")]
    edit_instructions(study, "Look twice.")
    study.refresh_from_db()
    design = changed(design_of(study), questions=questions)
    study = next_round(study, design, asked_items(study) if again else None)
    study.workers.update(instructions_version=2)
    for worker in workers:
        answer_all(worker.reload(), {"label": "2", "prior": "So."} if questions else {"label": "RQ"})
    return study


def run(capsys, *arguments):
    call_command(*map(str, arguments), "--json")
    return json.loads(capsys.readouterr().out)


def test_every_vote_is_exported_though_a_later_round_asked_again():
    sheet = export_table(study := two_rounds(again=True), "votes")
    assert [(row["round"], row["instructions_version"]) for row in sheet.records()] == [
        *[(1, 1)] * 24,
        *[(2, 2)] * 24,
    ]
    assert sheet.header.index("text") < sheet.header.index("round") and sheet.header[-1] == "turnout_design"
    assert {row["label"] for row in export_table(study, "votes", round=2).records()} == {"RQ"}
    with pytest.raises(UserError, match="no round 3"):
        export_table(study, "votes", round=3)


def test_each_vote_is_read_by_its_own_rounds_questions():
    study = two_rounds(questions=[SCALE, WHY])
    first, *_, last = export_table(study, "votes").records()
    assert (first["label"], first["prior"], first["not_asked"]) == ("RQ", None, ["prior"])
    assert (last["label"], last["prior"], last["not_asked"]) == (2, "So.", [])
    assert first["item_prior"].startswith("Prior") and last["item_prior"].startswith("Prior")
    for table in TABLES:
        for number in [None] if table in OF_NO_ROUND else [None, 1, 2]:
            header, rows = export_table(study, table, round=number)
            assert len(set(header)) == len(header) and all(len(row) == len(header) for row in rows)
    card = data_card(study)
    assert "### Round 1" in card and "How polite?" in card and "### Version 2\n\n> Look twice." in card


def test_pairs_are_by_pool_and_a_worker_has_one_row():
    study = two_rounds()
    pairs = [(row["rounds"], row["agreement"]) for row in export_table(study, "pairs").records()]
    assert pairs == [([1], 0), ([2], 1)]
    workers = [(row["votes"], row["agreement"]) for row in export_table(study, "workers").records()]
    assert workers == [(24, 0.5)] * 2
    study.rounds.update(pool=1)
    [pooled] = export_table(study, "pairs").records()
    assert (pooled["rounds"], pooled["items"], pooled["agreement"]) == ([1, 2], 24, 0.5)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_file_of_several_rounds_is_read_a_round_at_a_time(suffix, tmp_path, capsys):
    study, file = two_rounds(again=True, questions=[SCALE, WHY]), tmp_path / f"votes.{suffix}"
    assert run(capsys, "export", study, "--out", file)["votes"] == 48
    for command in (["agreement", file], ["import_votes", "again", file]):
        with pytest.raises(CommandError, match="give --round, from 1, 2"):
            run(capsys, *command)
        with pytest.raises(CommandError, match="Rounds 1 and 2 share items"):
            run(capsys, *command, "--round", "1,2")
    figures = run(capsys, "agreement", file, "--round", 1, "--label", "label")
    assert figures["observed_agreement"]["value"] == 0 and figures["reading"]["round"] == "1"
    for number in (1, 2):
        run(capsys, "import_votes", f"again-{number}", file, "--round", number)
        again = Study.objects.get(name=f"again-{number}").all_votes
        original = study.all_votes.filter(round=number)
        said = [list(votes.order_by("id").values_list("item__key", "answers")) for votes in (again, original)]
        assert said[0] == said[1]


def test_rounds_on_different_items_are_read_as_one_when_the_user_says_so(tmp_path, capsys):
    run(capsys, "export", two_rounds(), "--out", file := tmp_path / "votes.jsonl")
    assert run(capsys, "agreement", file, "--round", "1,2")["observed_agreement"]["value"] == 0.5
    records = map(json.loads, file.read_text().splitlines())
    file.write_text("\n".join(json.dumps(record, sort_keys=True) for record in records))
    with pytest.raises(CommandError, match="give --round"):
        run(capsys, "agreement", file)
    assert run(capsys, "agreement", file, "--round", "2")["observed_agreement"]["value"] == 1


def test_the_console_asks_which_round_is_meant(staff):
    text = staff.get(f"/studies/{two_rounds()}/export/votes.csv").content.decode()
    tab = uploading.votes(staff, ("votes.csv", text))
    assert "Which round is meant?" in uploading.words(tab)
    assert "24 votes" in uploading.words(tab.press("2"))


def test_skips_and_the_discussion_have_tables(admin_client):
    study = text_study(2)
    Visitor(study).skip()
    item, worker = study.dataset.items.first(), study.workers.get()
    Comment.objects.create(study=study, item=item, by="Ada", text="A joke?")
    [skip] = export_table(study, "skips").records()
    assert (skip["worker"], skip["round"], skip["answered_later"]) == (worker.pseudonym, 1, False)
    address = f"/studies/{study}/export/discussion.jsonl?round=1"
    assert json.loads(admin_client.get(address).content)["researcher"] == "researcher"
    assert json.loads(admin_client.get(f"{address}&real_ids").content)["researcher"] == "Ada"
