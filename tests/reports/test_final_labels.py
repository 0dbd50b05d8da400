"""The final labels: rulings over the crowd's answers, across rounds."""

import msgspec
import polars as pl
import pytest

from annotation.adjudication.final import round_alone
from annotation.adjudication.rulings import adjudicate
from annotation.models import Item, Study
from annotation.studies.design import changed, design_of
from annotation.studies.references import asked_items
from annotation.studies.rounds import next_round
from annotation.studies.sharing import Role
from reports.exports.final import final_counts
from reports.exports.labels import labels_table
from reports.exports.tables import Reader
from reports.items.table import Table
from tests.support.every_type import ANSWERS, QUESTIONS, answer, every_type_study, rows
from tests.support.items import cast
from tests.support.studies import Visitor, expert, study_of, text_study

pytestmark = pytest.mark.django_db


def labels(study, name_field="pseudonym", **more):
    return labels_table(study, Reader(name_field, ()), **more).records()


def rule(study, **answers):
    item = study.dataset.items.first()
    for key, given in answers.items():
        study.all_rulings.update_or_create(
            item=item, question=key, defaults={"answer": given, "reason": "As I see it"}
        )


def test_a_ruling_replaces_the_answer_of_every_type(turnout, tmp_path):
    study = every_type_study(1)
    assert {labels(study)[0][f"{key}_outcome"] for key in ANSWERS} == {"no votes"}
    answer(Visitor(study))
    ruled = {"topic": None, "fluency": "1", "faults": [], "share": 7, "better": "A", "why": "No."}
    rule(study, **ruled, order=ANSWERS["order"][::-1])
    [row] = labels(study)
    assert {key: row[key] for key in ruled} == ruled | {"fluency": 1, "why": ["No."]}
    assert row["order"] == ANSWERS["order"][::-1] and row["better_chosen_text"] == "Apple 0"
    assert {row[f"{key}_outcome"] for key in ANSWERS} == {"adjudicated"}
    assert (row["topic_crowd_label"], row["share_ruling_reason"]) == ("Sport", "As I see it")
    assert labels(study, among=[]) == []
    turnout("export", "study", "--table", "labels", "--out", tmp_path / "labels.parquet")
    assert pl.read_parquet(tmp_path / "labels.parquet").to_dicts() == [row]


def test_a_follow_up_has_a_final_answer_only_where_its_condition_leads_to_it():
    study = every_type_study(1)
    for fluency in "022":
        answer(Visitor(study), ANSWERS | {"fluency": fluency})
    assert (labels(study)[0]["faults"], final_counts(study)["faults"].not_asked) == (None, 1)
    rule(study, faults=ANSWERS["faults"])
    assert labels(study)[0]["faults_outcome"] == "not asked"
    study.all_rulings.all().delete()
    rule(study, fluency="0")
    assert labels(study)[0]["faults"] == ANSWERS["faults"]
    assert final_counts(study)["faults"].labels == {"Repeats": 1, "Out of order": 0, "Untrue": 1}
    rule(study, fluency="2", faults=["Untrue"])
    assert labels(study)[0]["faults_outcome"] == "not asked"


def test_a_follow_up_goes_by_a_later_round_that_asked_only_its_condition():
    def outcomes(number=None):
        view = round_alone(study, number) if number else study
        table = Table(study, Role.OWNER, number)
        found = [row["faults_outcome"] for row in labels(view)]
        assert table.verdicts(table.source("faults"))["outcome"].to_list() == found
        return found

    faulty = {"fluency": "0", "faults": ["Untrue"]}
    study = cast(study_of(rows(3), *QUESTIONS[1:3], show=["article"]), [faulty], [faulty], [faulty])
    study = next_round(study, changed(design_of(study), questions=QUESTIONS[1:2]), asked_items(study))
    cast(study, [{"fluency": "2"}], [{"fluency": "1"}], [{"fluency": "1"}])
    adjudicate(study, "t2", "2", "ada", question_key="fluency")
    assert outcomes() == ["not asked", "majority", "not asked"]
    assert outcomes(1) == ["majority"] * 3


def test_the_labels_span_the_rounds_that_are_not_left_out():
    study = text_study(6, design_items=3, votes_per_item=1)
    first = asked_items(study)
    worker = Visitor(study).finish("RQ")
    study = next_round(study)
    worker.reload().vote("IQ")
    found = sorted((row["round"], row["label"] or "") for row in labels(study))
    assert found == [(1, "RQ")] * 3 + [(2, "")] * 2 + [(2, "IQ")]
    assert {row["round"] for row in labels(study, among=first)} == {1}
    assert [len(labels(round_alone(study, number))) for number in (1, 2)] == [3, 3]
    assert msgspec.structs.asdict(final_counts(study)["label"]) == {
        **{"items": 6, "labels": {"IQ": 1, "RQ": 3, "I": 0}, "agreed": 4, "adjudicated": 0, "tied": 0},
        **{"discarded": 0, "not_asked": 0, "no_votes": 2, "one_vote": 4, "rounds": [1, 2]},
    }
    study.rounds.filter(number=1).update(in_final_labels=False)
    assert {row["round"] for row in labels(Study.objects.get())} == {2}


def test_each_expert_has_a_column():
    study = text_study(2)
    expert(study, "ada").vote("IQ")
    assert sorted(row["expert_ada"] or "" for row in labels(study, "outside_id")) == ["", "IQ"]
    assert "ada" not in " ".join(labels(study)[0])


def test_split_is_the_datasets_own_whatever_it_was_imported_as():
    study = study_of(rows(1), QUESTIONS[0], show=["article"])
    Item.objects.update(split="test")
    assert labels(study)[0]["split"] == "test"
    study = text_study(1, name="other")
    study.dataset.items.update(fields={"text": "Why?", "split": "dev"})
    assert labels(study)[0]["split"] == "dev"
