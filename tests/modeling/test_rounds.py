"""Models on a study with several rounds."""

import pytest

from annotation.models import Study
from annotation.studies.design import changed
from annotation.studies.pooling import count_in_final_labels, pool
from annotation.studies.rounds import next_design, next_round, undo_round
from annotation.studies.scopes import final_scope
from modeling.examples import examples_of_question
from modeling.llm import backends
from modeling.models import Run
from reports.figures.report import build_report
from tests.reports.votes import cast
from tests.support.studies import Visitor, study_of

pytestmark = pytest.mark.django_db(transaction=True)


def choice(*options):
    return {"key": "label", "type": "choice", "prompt": "Which?", "options": list(options)}


def voted(study, label):
    Visitor(study).finish(label)
    return study


@pytest.fixture
def study():
    rows = [{"text": f"Text {n}"} for n in range(12)]
    return voted(study_of(rows, choice("x", "y"), show=["text"], items=4, votes_per_item=1), "x")


def model_in(study, rounds):
    """The note on the model, the items that it shares with the crowd, and its agreement."""
    report = build_report(study, rounds)
    if not report["rater_pairs"]:
        return None
    agreement = report["rater_pairs"][0]["agreement"]
    return report["raters"][-1]["note"], agreement["n"], agreement["value"]


def test_each_round_keeps_the_run_that_had_its_instructions_and_a_pool_has_both(study, turnout, monkeypatch):
    monkeypatch.setattr("modeling.llm.rating.load", lambda name: None)
    monkeypatch.setattr(backends, "on_this_machine", lambda name: lambda prompt, _: "AB"["Clearer" in prompt])
    first = turnout("rate", "study", "--model", "m")
    study = voted(next_round(study, changed(next_design(study), instructions="Clearer.")), "x")
    second = turnout("rate", "study", "--model", "m")
    assert [run["instructions_version"] for run in (first, second)] == [1, 2]
    pool(study, [1, 2])
    found = [model_in(study, rounds) for rounds in ("1", "2", "1,2")]
    assert [figures[1:] for figures in found] == [(4, 1), (4, 0), (8, 0.5)]
    assert "version 2" in found[1][0] and f"run {first['run']}" in found[2][0]


def test_predictions_are_not_compared_with_a_question_whose_options_changed(study, turnout, tmp_path):
    def upload(label):
        rows = "".join(f"{key},m,{label}\n" for key in study.dataset.items.values_list("key", flat=True))
        (tmp_path / "m.csv").write_text(f"item,model,label\n{rows}")
        turnout("import_predictions", "study", tmp_path / "m.csv")

    upload("x")
    study = next_round(study, changed(next_design(study), questions=[choice("x", "y", "w")]))
    upload("y")
    # Another round takes the number of the one in which that upload was made.
    study = undo_round(study)
    study = voted(next_round(study, changed(next_design(study), questions=[choice("x", "y", "z")])), "x")
    assert Run.objects.count() == 2
    assert model_in(study, 1)[1:] == (4, 1) and model_in(study, 2) is None


def test_a_model_learns_the_final_labels_of_every_round_that_counts(study):
    def learnt():
        labels = examples_of_question(*final_scope(study, None)).frame["label"]
        return sorted(filter(None, labels))

    study = voted(next_round(study), "y")
    assert learnt() == [*"xxxxyyyy"]
    count_in_final_labels(study, 1, False)
    assert learnt() == [*"yyyy"]


def test_a_follow_up_is_learnt_only_where_the_final_answer_leads_to_it():
    follow_up = choice("p", "q") | {"key": "more", "when": {"label": ["x"]}}
    study = study_of([{"text": "One"}, {"text": "Two"}], choice("x", "y"), follow_up, show=["text"])
    x, y = {"label": "x", "more": "p"}, {"label": "y"}
    cast(study, [(0, "a", x), (0, "b", x), (0, "c", y), (1, "a", x), (1, "b", y), (1, "c", y)])
    assert examples_of_question(*final_scope(study, "more")).frame["label"].tolist() == ["p", ""]


def test_a_study_remade_from_its_votes_keeps_the_splits(turnout, tmp_path):
    (tmp_path / "items.csv").write_text("id,text,fold\na,One?,Train\nb,Two?,test\n")
    turnout("import_items", "folded", tmp_path / "items.csv", "--split", "fold")
    turnout("create_study", "first", "--dataset", "folded", "--preset", "tweets")
    voted(Study.objects.get(), "RQ")
    for source, name in (("first", "second"), ("second", "third")):
        turnout("export", source, "--out", tmp_path / f"{source}.csv")
        turnout("import_votes", name, tmp_path / f"{source}.csv")
        items = Study.objects.get(name=name).dataset.items
        assert dict(items.values_list("key", "split")) == {"a": "train", "b": "test"}
