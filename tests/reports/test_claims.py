"""A report says only what is known, and no figure that cannot be."""

import json

import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

import agreement
from annotation.models import Item
from tests.crowds.participants import arrive
from tests.modeling.planted import planted_texts
from tests.support.studies import Visitor, text_study


def test_every_comparison_of_models_is_shown_and_corrected(turnout, bring, tmp_path):
    bring("s", "item,worker,label\n" + "".join(f"{n},{w},{'xy'[n % 2]}\n" for n in range(60) for w in "ab"))
    wrong = {
        "m1": range(8),
        "m2": range(4, 12),
        "m3": range(6, 14),
        "m4": range(10),
        "m5": (),
        "m6": range(20, 42),
    }
    rows = "".join(
        f"{n},{model},{'xy'[(n + (n in bad)) % 2]}\n" for model, bad in wrong.items() for n in range(60)
    )
    (tmp_path / "models.csv").write_text(f"item,model,label\n{rows}")
    turnout("import_predictions", "s", tmp_path / "models.csv")
    report = turnout("report", "s")
    pairs = report["model_pairs"]
    assert [p["p_corrected"] for p in pairs] == pytest.approx(
        multipletests([p["p"] for p in pairs], method="holm")[1]
    )
    said = [sentence for sentence in report["conclusions"] if "corrected for 15 comparisons" in sentence]
    assert len(said) == 15 and said[0].startswith("m5 matches Crowd more often than m6")
    clear = sum("more often" in sentence for sentence in said)
    assert clear == sum(p["p_corrected"] < 0.05 for p in pairs) < sum(p["p"] < 0.05 for p in pairs)


def test_there_are_never_more_votes_than_were_wanted(turnout, bring, staff):
    bring("s", "item,worker,label\n1,a,x\n1,b,x\n2,a,y\n2,b,y\n3,a,x\n3,b,x\n3,c,y\n")
    report = turnout("report", "s")
    assert (report["votes"], report["votes_wanted"]) == (7, 7) and "most often 2 for each" in report[
        "methods"
    ]
    assert '7 <span class="hint">of 7' in staff.get("/").text


def test_the_home_page_counts_the_votes_as_they_are_after_an_exclusion(turnout, staff):
    study = text_study(2, votes_per_item=1)
    Visitor(study).finish(), staff.get("/studies/study/report/")
    turnout("review", "study", "--exclude", study.workers.get().pseudonym)
    Visitor(study).finish()
    assert '2 <span class="hint">of 2' in staff.get("/").text


def test_kappa_is_never_below_minus_one():
    rows = [(0, "a", "x"), (0, "b", "y"), *((n, "a", "x") for n in range(1, 9))]
    kappa = agreement.fleiss_kappa(pd.DataFrame(rows, columns=["item", "worker", "label"]))
    assert (kappa.value, kappa.reason) == (None, "too few items have two votes so far")


def test_the_interval_of_f1_stays_between_zero_and_one():
    scores = agreement.score(pd.Series(list("xxxyyy")), pd.Series(list("xyyxxx")))
    for estimate in (scores.precision, scores.recall, scores.f1):
        assert 0 <= estimate.low < estimate.value < estimate.high <= 1


def test_methods_counts_the_rejected_assignments_of_a_real_batch_once(turnout, real_data):
    file = real_data / "mturk_results/2019_poetry_pairwise_rejected.csv"
    for _ in range(2):
        turnout("import_votes", "poems", file, "--label", "isRhyming")
    methods = turnout("report", "poems")["methods"]
    assert "We left out 27 rejected assignments" in methods and "No vote was excluded" not in methods


def test_only_a_study_that_saw_every_vote_says_that_none_was_excluded(turnout, bring):
    Visitor(text_study()).finish()
    bring("other", "item,worker,label\n1,a,x\n1,b,x\n")
    said = ["No vote was excluded" in turnout("report", name)["methods"] for name in ("study", "other")]
    assert said == [True, False]


def test_nothing_is_claimed_of_what_an_uploaded_model_trained_on(turnout, staff, tmp_path):
    Visitor(text_study()).finish()
    (tmp_path / "mine.csv").write_text("id,label\nt0,RQ\nt1,IQ\n")
    turnout("import_predictions", "study", tmp_path / "mine.csv")
    page = staff.get("/studies/study/report/").text
    assert "cannot tell whether it had seen these items" in page and "trained on" not in page


@pytest.mark.django_db(transaction=True)
def test_a_test_split_is_not_scored_where_it_repeats_the_training_texts(turnout):
    dataset = planted_texts(shuffled=True, splits=("train", "train", "train", "test"))
    Item.objects.bulk_create(
        Item(
            dataset=dataset,
            key=f"copy-{item.key}",
            fields={dataset.columns.text: item.fields[dataset.columns.text].upper() + "!"},
            truth=item.truth,
            split="test",
        )
        for item in dataset.items.filter(split="train")
    )
    result = turnout("train", "planted", "--model", "svm")
    assert (result["metrics"]["n"], result["metrics"]["repeats_left_out"]) == (30, 90)
    assert result["metrics"]["macro_f1"] < 0.7 and "90 examples repeat" in result["notes"][-1]


@pytest.mark.django_db(transaction=True)
def test_training_learns_from_known_labels_and_votes_together(turnout):
    study = text_study(70, votes_per_item=1)
    Item.objects.update(truth="")
    for n in range(10):
        Item.objects.filter(key=f"t{n}").update(truth=["rhetorical", "IQ"][n % 2])
    visitor = Visitor(study)
    for n in range(70):
        visitor.vote(["RQ", "IQ"][n % 2])
    assert turnout("train", "study", "--model", "svm")["metrics"]["n"] == 70
    run = study.runs.get()
    assert (run.labels, run.taught_by) == (
        ["IQ", "RQ"],
        "the dataset's labels and the crowd's labels in study",
    )


def test_the_stored_report_follows_any_change_at_a_crowd(prolific, turnout, http, staff):
    text_study(2, votes_per_item=1)
    turnout("publish", "study", "--crowd", "prolific", "--yes", "--wage", "40")
    entry, visitor = arrive(prolific, http)
    visitor.finish(), staff.get("/studies/study/report.json")
    prolific.complete(entry), turnout("sync", "study")
    stored = json.loads(staff.get("/studies/study/report.json").content)
    assert stored["pay"][0]["median_wage"] and stored == turnout("report", "study")
    assert turnout("review", "study")["workers"][0]["earned"] == prolific.study["reward"] == 200


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("context", "scored"), [({}, 30), ({"before": "Something else"}, 120)])
def test_training_texts_in_a_test_split_are_not_hidden_by_their_context(turnout, context, scored):
    dataset = planted_texts(shuffled=True, splits=("train", "train", "train", "test"))
    dataset.columns_json |= {"context": [["before", "Before"]]}
    dataset.save()
    for it in list(dataset.items.all()):
        if it.split == "train":
            dataset.items.create(key=f"c{it.key}", fields=it.fields | context, truth=it.truth, split="test")
        dataset.items.filter(id=it.id).update(fields=it.fields | {"before": "What came first"})
    result = turnout("train", "planted", "--model", "svm")
    assert result["metrics"]["n"] == scored and result["notes"][-1].startswith("90 ")


@pytest.mark.django_db(transaction=True)
def test_one_odd_known_label_does_not_keep_the_votes_from_training(turnout):
    study = text_study(40, votes_per_item=1)
    Item.objects.update(truth="")
    for n in range(10):
        Item.objects.filter(key=f"t{n}").update(truth=["RQ", "IQ"][n % 2] if n else "unsure")
    visitor = Visitor(study)
    for n in range(40):
        visitor.vote(["RQ", "IQ"][n % 2])
    assert turnout("train", "study", "--model", "svm")["metrics"]["n"] == 40
