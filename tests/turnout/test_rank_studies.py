"""`turnout rank` on a study, and on its export."""

import random

import pytest
from django.core.management import CommandError

from annotation.models import Vote
from annotation.studies.design import changed
from annotation.studies.editing import create_study
from annotation.studies.for_outputs import design_for
from annotation.work.workers import admit
from tests.support.outputs import dataset_to, rows_of, write_csv
from tests.support.studies import study_of
from turnout.demo.crowd import answer_pages

SCALE = {"key": "quality", "type": "scale", "prompt": "How good?", "options": [1, 2, 3]}


def vote_on(study, answer):
    for name in ("ann", "bob", "cy"):
        answer_pages(admit(study, "link", name), study.page_count, answer)
    return study


def voted(to):
    dataset = dataset_to(to, rows_of(systems=3, prompts=4))
    study = create_study("study", dataset, changed(design_for(dataset), votes_per_item=3))
    question, draw = study.task.questions[0], random.Random(to)

    def answer(item):
        options = list(question.labels())
        if to == "mark":
            span = {
                "start": 0,
                "end": 6,
                "label": options[0],
                "follow_up": question.follow_up[0].value,
            }
            return {question.key: draw.choice([[], [span]])}
        return {question.key: draw.sample(options, len(options)) if to == "rank" else draw.choice(options)}

    return vote_on(study, answer)


def figures(result):
    return [pytest.approx(system) for system in result["systems"]], result["votes"], result["workers"]


@pytest.mark.parametrize(
    ("to", "suffix"), [("rate", "csv"), ("compare", "jsonl"), ("rank", "parquet"), ("mark", "csv")]
)
def test_an_export_gives_its_studys_ranking(turnout, tmp_path, to, suffix):
    study = voted(to)
    Vote.objects.filter(id__in=list(study.votes.values_list("id", flat=True)[:2])).update(status="late")
    turnout("export", "study", "--out", path := tmp_path / f"votes.{suffix}")
    stored, exported = turnout("rank", "study"), turnout("rank", path)
    assert stored["votes"] == study.votes.filter(status="counted").count()
    assert (exported["systems"], exported["votes"], exported["workers"]) == figures(stored)
    assert exported["position"].keys() == stored["position"].keys()
    assert all(exported["position"][key] == pytest.approx(value) for key, value in stored["position"].items())
    assert "do not count were left out: 2." in " ".join(exported["notes"])


def test_flags_name_the_fields_of_a_plain_study(turnout):
    rows = [row | {"half": str(n < 4)} for n, row in enumerate(rows_of(systems=2, prompts=4))]
    vote_on(
        study_of(rows, SCALE, show=["output"]),
        lambda item: {"quality": str(1 + int(item.fields["system"][-1]))},
    )
    with pytest.raises(CommandError, match=r"does not say which systems.*give --system"):
        turnout("rank", "study")
    result = turnout("rank", "study", "--system", "System", "--prompt", "prompt", "--by", "half")
    assert [(each["name"], each["score"]) for each in result["systems"]] == [("Maker 1", 2), ("Maker 0", 1)]
    assert (result["prompts"], len(result["breakdowns"])) == (4, 1)
    assert turnout("rank", "study", "--system", "system", "--lower-is-better")["systems"][0]["score"] == 1
    with pytest.raises(CommandError, match="--each is for files"):
        turnout("rank", "study", "--system", "system", "--each", "half")


def test_flags_name_the_sides_of_a_plain_comparison(turnout):
    rows = [{"one": f"{n}", "two": f"{n}!", "by_one": "x", "by_two": "y"} for n in range(4)]
    question = {"key": "better", "type": "compare", "prompt": "Which?", "fields": ["one", "two"]}
    vote_on(
        study_of(rows, question, show=[]), lambda item: {"better": "A" if item.fields["one"] == "0" else "B"}
    )
    assert turnout("rank", "study", "--a", "by_one", "--b", "by_two")["systems"][0]["name"] == "y"


def test_a_name_must_be_one_study_or_one_file(turnout, tmp_path, monkeypatch):
    study_of(rows_of(), SCALE, show=["output"])
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CommandError, match="no study or file named other; the latest studies are study"):
        turnout("rank", "other")
    with pytest.raises(CommandError, match="no votes yet"):
        turnout("rank", "study", "--system", "system")
    write_csv(tmp_path / "study", [row | {"score": n % 3} for n, row in enumerate(rows_of())])
    with pytest.raises(CommandError, match=r"both a study and a file here: write \./study"):
        turnout("rank", "study")
    assert turnout("rank", "./study")["votes"] == 24
