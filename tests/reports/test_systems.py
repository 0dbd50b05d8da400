"""From a study's votes to its ranking of systems, and into each form of the report."""

import pandas as pd
import pytest

from annotation.models import Study, Worker
from annotation.questions.systems import Systems
from annotation.studies.editing import create_study
from annotation.studies.for_outputs import design_for
from annotation.studies.rounds import next_round
from annotation.studies.system_settings import set_systems
from reports.exports.tables import export_table
from reports.figures.report import build_report
from reports.render.documents import report_file
from reports.render.text import as_text
from reports.systems.rankings import study_rankings
from tests.support.outputs import dataset_to, rows_of
from tests.support.studies import study_of
from tests.support.systems import COMPARE, RANK, SCALE, SPANS, STARS, better, cast, rows, stars, systems_study

pytestmark = pytest.mark.django_db


def ranking(study, **asked):
    [found] = study_rankings(Study.objects.get(id=study.id), **asked).values()
    return found


def scores(found):
    return {each.name: each.score for each in found.systems}


def rated(item):
    return {"good": str(stars(item))}


def compared_study(**design):
    """Two workers prefer more stars, and one sees no difference. Each had the better output first."""
    study = systems_study(COMPARE, together=2, **design)
    for who, answers in {"a": better, "b": better, "c": lambda item: {"better": "tie"}}.items():
        cast(
            study,
            who,
            answers,
            traces=lambda item: {"better": "AB" if better(item)["better"] == "A" else "BA"},
        )
    return study


def test_ratings_are_the_counted_votes_and_experts_models_and_metrics_are_judges(turnout, tmp_path):
    study = systems_study(SCALE, systems={"metrics": ["bleu"], "by": ["topic"]})
    cast(study, "a", rated)
    cast(study, "b", lambda item: {"good": "2"})
    for status in ("late", "excluded", "rejected", "check", "practice"):
        cast(study, status, lambda item: {"good": "1"}, status)
    cast(study, "e", rated, "expert", crowd=Worker.EXPERTS)
    lines = [f"{item.key},{4 - stars(item)}" for item in study.dataset.items.all()]
    (tmp_path / "contrary.csv").write_text("\n".join(["id,good", *lines]))
    turnout("import_predictions", "study", tmp_path / "contrary.csv")
    study.all_rulings.create(item=study.dataset.items.first(), question="good", answer="1")
    found = ranking(study)
    assert scores(found) == pytest.approx({"Quartz": 2.5, "Onyx": 2, "Jasper": 1.5})
    assert (found.votes, found.prompts, found.workers) == (24, 4, 2)
    taus = {judge.name.split()[0]: judge.kendall.value for judge in found.judges}
    assert taus == pytest.approx({"Expert": 1, "contrary": -1, "bleu": 1})
    assert [group.value for group in found.breakdowns[0].groups] == ["Food", "Sport"]
    assert any("rulings on 1 item" in note for note in found.notes)


def test_comparisons_use_stored_sides_and_the_order_on_the_screen(monkeypatch):
    from reports.systems import analyses

    given, analyse = [], analyses.analyse
    monkeypatch.setattr(
        analyses, "analyse", lambda votes, *a, **k: given.append(votes) or analyse(votes, *a, **k)
    )
    study = compared_study()
    assert build_report(study)["mirrored_items"]
    votes = given[0].votes
    is_better = votes["a"].map(STARS) > votes["b"].map(STARS)
    assert (votes["a_first"] == is_better).all() and (
        (votes["a_length"] > votes["b_length"]) == is_better
    ).all()
    assert votes["won"].where(is_better, 1 - votes["won"]).value_counts().to_dict() == {1: 24, 0.5: 12}


@pytest.mark.parametrize("lower", [[], ["it"]])
@pytest.mark.parametrize(
    ("question", "together", "answer"),
    [
        ({"type": "number", "prompt": "?"}, 1, stars),
        (
            {"type": "choice", "prompt": "?", "options": ["No", "Yes"]},
            1,
            lambda i: ["No", "Yes"][stars(i) > 2],
        ),
        (
            {"type": "choice", "prompt": "?", "options": ["fail", "pass"]},
            1,
            lambda i: ["fail", "pass"][stars(i) > 2],
        ),
        ({"type": "choice", "prompt": "?", "options": ["1", "2"]}, 1, lambda i: "12"[stars(i) > 2]),
        (COMPARE | {"grades": ["A little", "Much"]}, 2, lambda item: better(item)["better"] + "+"),
        (
            {"type": "choice", "prompt": "?", "options_from": COMPARE["fields"]},
            2,
            lambda item: max(COMPARE["fields"], key=lambda column: len(item.fields[column])),
        ),
        (RANK, 3, lambda item: sorted(RANK["fields"], key=lambda column: -len(item.fields[column]))),
    ],
)
def test_each_type_ranks_in_either_direction(question, together, answer, lower):
    study = systems_study(question | {"key": "it"}, together=together, systems={"lower_is_better": lower})
    cast(study, "a", lambda item: {"it": answer(item)})
    assert ranking(study).systems[-1 if lower else 0].name == "Quartz"


@pytest.mark.parametrize(
    ("follow_up", "weights", "each"),
    [
        (["Major", "Minor"], {}, 5),
        (["Major", "Minor"], {"Major/Style": 2}, 2),
        ([], {}, 1),
        ([], {"style": 3}, 3),
    ],
)
def test_errors_cost_their_weights_and_an_unmarked_output_nothing(follow_up, weights, each):
    study = systems_study(SPANS | {"follow_up": follow_up, "required": False}, systems={"weights": weights})
    span = {"label": "Style"} | ({"follow_up": "Major"} if follow_up else {})
    cast(study, "a", lambda i: {"errors": [span | {"start": n, "end": n + 1} for n in range(3 - stars(i))]})
    cast(study, "b", lambda item: {"errors": None})
    found = ranking(study)
    assert list(scores(found).items()) == [("Quartz", 0), ("Onyx", each), ("Jasper", 2 * each)]
    assert any("blank are not in it: 12" in note for note in found.notes)


@pytest.mark.parametrize("name", ["Wrong meaning", "major/wrong meaning", "Accuracy/Mistranslation"])
def test_a_weight_may_name_its_category_as_the_page_does(name):
    options = [{"value": "Accuracy/Mistranslation", "name": "Wrong meaning"}]
    question = SPANS | {"options": options, "follow_up": ["Major", "Minor"]}
    study = systems_study(question, systems={"weights": {name: 7}})
    span = {"start": 0, "end": 5, "label": "Accuracy/Mistranslation", "follow_up": "Major"}
    cast(study, "a", lambda item: {"errors": [span]})
    assert set(scores(ranking(study)).values()) == {7}


def test_an_empty_output_has_no_length():
    dataset = dataset_to("rate", [row | {"output": ""} for row in rows_of()[:1]] + rows_of()[1:])
    study = create_study("study", dataset, design_for(dataset))
    cast(study, "a", lambda item: {"quality": "123"[item.id % 3]})
    assert ranking(study).length.left_out == 1


def test_the_methods_speak_of_blindness_and_prompts_and_call_no_expert_a_model():
    dataset = dataset_to("rate", rows_of(prompts=12))
    study = create_study("study", dataset, design_for(dataset))
    for n, who in enumerate("ab", 3):
        cast(study, who, lambda item, n=n: {"quality": "12345"[item.id % n]})
    cast(study, "e", lambda item: {"quality": "12345"[item.id % 5]}, "expert", crowd=Worker.EXPERTS)
    report = build_report(study)
    assert "not told which system" in report["methods"] and "jackknife over prompts" in report["methods"]
    for suffix in ("html", "tex"):
        text = report_file(report, suffix).decode()
        assert "Expert" in text and "model-labelled" not in text


def test_a_severity_without_a_weight_is_said_and_takes_no_report_down():
    study = systems_study(SPANS | {"follow_up": ["Awful", "Mild"]})
    cast(study, "a", lambda item: {"errors": [{"start": 0, "end": 5, "label": "Style", "follow_up": "Mild"}]})
    assert "not ranked. There is no weight for the severity 'Mild'" in as_text(build_report(study))


def test_the_same_question_about_each_of_two_outputs_gives_one_ranking():
    each = [
        SCALE | {"key": f"q{n}", "prompt": f"How good is reply {n}?", "show": [f"output_{n}"]} for n in (1, 2)
    ]
    study = systems_study(*each, SCALE | {"key": "sure"}, together=2)
    cast(study, "a", lambda item: {f"q{n}": str(stars(item, f"_{n}")) for n in (1, 2)} | {"sure": "1"})
    found = ranking(study)
    assert scores(found) == pytest.approx(STARS) and found.votes == 24


def test_compared_columns_may_name_themselves():
    study = study_of(rows(2), COMPARE | {"names": ["Ours", "Theirs"]}, systems={})
    cast(study, "a", lambda item: {"better": "B"})
    assert list(scores(ranking(study))) == ["Theirs", "Ours"]
    assert "12 Theirs" in as_text(build_report(study))


def test_discarded_items_later_votes_and_follow_ups_are_said():
    first = SCALE | {"options": [0, 1, 2, 3], "discard": "0"}
    study = systems_study(first, SCALE | {"key": "why", "when": {"good": [3]}}, stop_early="good")
    for who in "ab":
        cast(study, who, lambda item: rated(item) | ({"why": "1"} if stars(item) == 3 else {}))
    cast(study, "c", lambda item: {"good": "0" if item.key == "t0" else "1"})
    good, why = study_rankings(study).values()
    assert scores(good) == pytest.approx(STARS) and good.votes == 22
    assert "leaves out 1 item" in str(good.notes) and "not the 11" in str(good.notes)
    assert "only where “good” was 3" in why.question


def test_settings_hold_for_earlier_rounds_and_picked_items_are_said():
    study = systems_study(SCALE)
    cast(study, "a", rated)
    study = next_round(study, among=list(study.dataset.items.values_list("id", flat=True)[:3]))
    cast(study, "b", lambda item: {"good": "2"} if item.fields["prompt"] == "Prompt 0" else None)
    set_systems(study, Systems(names={"output": "system"}, lower_is_better=["good"]))
    assert (list(scores(ranking(study))), ranking(study).votes) == (["Jasper", "Onyx", "Quartz"], 12)
    assert "The votes are those of round 1." in ranking(study).notes
    assert ranking(study, rounds=2).votes == 3 and "fair sample" in str(ranking(study, rounds=2).notes)


def test_a_disputed_order_is_given_by_its_systems():
    study = systems_study(RANK, together=3, prompts=1)
    for who, order in {"a": RANK["fields"], "b": RANK["fields"][::-1]}.items():
        cast(study, who, lambda item, order=order: {"order": order})
    assert "Jasper › Onyx › Quartz" in report_file(build_report(study), "html").decode()


def test_the_ranking_leads_each_form_and_no_tally_names_a_column():
    report = build_report(compared_study())
    assert [each["name"] for each in report["questions"]["better"]["ranking"]["systems"]] == list(STARS)
    forms = [as_text(report), *(report_file(report, suffix).decode() for suffix in ("html", "tex"))]
    for text, agreement in zip(forms, ["Workers agree", "Workers agree", "Agreement among"], strict=True):
        assert text.index("Quartz") < text.index(agreement)
        assert "output_1" not in text.replace("\\_", "_")
    assert "Bradley" in report["methods"]


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_an_export_names_the_winner_and_makes_the_same_study_again(turnout, tmp_path, suffix):
    study = compared_study(systems={"metrics": ["bleu"], "by": ["topic"]})
    for table in ("votes", "labels"):
        sheet = export_table(study, table)
        cells = pd.DataFrame(sheet.rows, columns=sheet.header).dropna(subset="better_chosen_system")
        assert (
            cells["better_chosen_system"].map(STARS) > cells["better_rejected_system"].map(STARS)
        ).sum() >= 12
    turnout("export", "study", "--out", file := tmp_path / f"votes.{suffix}")
    turnout("import_votes", "again", file)
    again = Study.objects.get(name="again")
    assert again.task.systems == study.task.systems and ranking(again) == ranking(study)


def test_a_release_has_the_systems_and_keeps_a_prompt_together(turnout, tmp_path):
    import polars as pl

    compared_study(prompts=6)
    turnout("release", "study", "--out", tmp_path / "out", "--splits", "50,25,25")
    splits = [pl.read_parquet(path) for path in (tmp_path / "out" / "data").iterdir()]
    assert sum(split["prompt"].n_unique() for split in splits) == 6
    for row in pl.concat(splits).to_dicts():
        in_order = sorted([row["system_1"], row["system_2"]], key=STARS.get)
        assert [row["better_rejected_system"], row["better_chosen_system"]] == in_order


def test_imported_comparisons_and_ratings_keep_their_systems(bring, turnout, tmp_path):
    pairs = ["0,p,Ash,Elm,model_a", "1,p,Elm,Ash,model_b", "2,q,Elm,Ash,tie (bothbad)", "3,q,Ash,Elm,model_b"]
    bring("pairs", "\n".join(["id,prompt,model_a,model_b,winner,worker", *(f"{row},w" for row in pairs)]))
    found = ranking(Study.objects.get())
    assert scores(found)["Ash"] - scores(found)["Elm"] == pytest.approx(0.5108256) and found.prompts == 2
    lines = [f"a:{n},{system},w,{score}" for n in range(3) for system, score in STARS.items()]
    (tmp_path / "rated.csv").write_text("\n".join(["article,system,worker,rating", *lines]))
    turnout("import_votes", "rated", tmp_path / "rated.csv", "--item", "article,system")
    study = Study.objects.get(name="rated")
    assert scores(ranking(study)) == pytest.approx(STARS) and ranking(study).prompts == 3
    assert "system" not in study.task.columns


def test_the_crowds_votes_of_llmfao_give_the_published_scores(turnout, real_data):
    turnout("import_votes", "llmfao", real_data / "systems" / "llmfao_crowd.csv")
    top = list(scores(ranking(Study.objects.get())).items())[:3]
    assert [(name, round(score, 4)) for name, score in top] == (
        [("GPT 4", 0.9909), ("Platypus-2 Instruct (70B)", 0.6473), ("command", 0.6342)]
    )
