"""From systems' outputs to a study that is blind and balanced."""

import json
import random
from collections import Counter, defaultdict

import pytest
from django.core.management import CommandError

from annotation.models import Assignment, Dataset, Study
from annotation.studies.design import changed, with_settings
from annotation.studies.editing import add_items, create_study
from annotation.studies.for_outputs import design_for
from annotation.studies.rounds import next_round
from annotation.studies.study_file import write_study_file
from annotation.work import leasing
from reports.figures.plan import plan_of
from tests.support.outputs import dataset_to, rows_of, write_csv
from tests.support.studies import Visitor

pytestmark = pytest.mark.django_db


def study_to(to, rows, **changes):
    dataset = dataset_to(to, rows)
    return create_study("study", dataset, changed(design_for(dataset), **changes))


def systems_by_item(dataset):
    columns = dataset.columns.systems.values()
    return {item.id: [item.fields[c] for c in columns if c in item.fields] for item in dataset.items.all()}


def pages_of(study):
    systems = systems_by_item(study.dataset)
    pages = study.work_pages.order_by("id").values_list("item_ids", flat=True)
    return [[system for item in page for system in systems[item]] for page in pages]


@pytest.mark.parametrize(("to", "items"), [("rate", 24), ("compare", 36), ("rank", 6), ("mark", 24)])
def test_commands_make_a_blind_study_that_its_file_makes_again(turnout, tmp_path, to, items):
    file = write_csv(tmp_path / "o.csv", rows_of(systems=5))
    chosen = "--systems", "Maker 0,maker 1", "--systems", "Maker 2,Maker 4"
    imported = turnout("import_outputs", "o", file, "--to", to, "--seed", 3, *chosen)
    assert (imported["systems"], imported["prompts"], imported["items"]) == (4, 6, items)
    plan = turnout("create_study", "study", "--dataset", "o")["plan"]
    study = Study.objects.get()
    assert plan["planned"]["votes"] == 3 * items and study.task.systems.prompt == "prompt_id"
    page = Visitor(study).reply.text
    assert "Tell me about thing" in page and "Answer " in page and "Maker" not in page

    (tmp_path / "s.toml").write_text(write_study_file(study))
    turnout("create_study", "again", "--file", tmp_path / "s.toml", "--data", file, "--dataset", "again")
    assert pages_of(Study.objects.get(name="again")) == pages_of(study)
    with pytest.raises(CommandError, match="already holds other data"):
        turnout("import_outputs", "o", file, "--to", "mark" if to == "rate" else "rate", "--seed", 3, *chosen)


def test_other_columns_follow_their_prompt_or_their_output():
    rows = [
        row | {"topic": "ab"[n // 3 % 2], "bleu": str(n), "ter": f"0.{n}", "system_1": "x"}
        for n, row in enumerate(rows_of(systems=3))
    ]
    dataset = dataset_to("compare", rows)
    for item in dataset.items.all():
        assert all(item.fields[f"output_{n}"] == f"Answer {item.fields[f'bleu_{n}']}." for n in "12")
        assert (item.thread, item.fields["file_system_1"]) == (item.fields["prompt_id"], "x")
    assert dataset.columns.showable == [
        "prompt_id",
        "prompt",
        "output_1",
        "output_2",
        "topic",
        "file_system_1",
    ]
    systems = design_for(dataset).systems
    assert (systems.metrics, systems.lower_is_better, systems.by) == (["bleu", "ter"], ["ter"], ["topic"])


@pytest.mark.parametrize("to", ["rate", "compare", "rank", "mark"])
def test_an_empty_output_is_judged_like_any_other(to):
    rows = rows_of(systems=2, prompts=1)
    rows[0]["output"] = " "
    assert "[empty]" in Visitor(study_to(to, rows)).reply.text


def test_markdown_chats_and_long_texts_shape_the_design():
    chat = [{"role": "user", "content": "Hello"}]
    rows = [{"messages": json.dumps(chat), "model": s, "response": "**Bold** words " * 100} for s in "AB"]
    design = design_for(dataset_to("compare", rows))
    assert (design.show[0].format, design.questions[0].format) == ("chat", "markdown")
    assert 150 <= design.seconds_per_item <= 170


@pytest.mark.parametrize("to", ["rate", "compare"])
def test_a_pilot_its_growth_and_the_next_round_are_each_balanced(to):
    study = study_to(to, rows_of(prompts=20), items=10)
    for step in (lambda: None, lambda: add_items(study, 14), lambda: next_round(study)):
        step()
        counts = Counter(system for page in pages_of(Study.objects.get()) for system in page)
        assert len(counts) == 4 and max(counts.values()) - min(counts.values()) <= 1


def leased_by_a_crowd(study, workers, pages):
    """By worker, how often they met each system. Some are faster than others, and the study stops half way."""
    systems, draw, met = systems_by_item(study.dataset), random.Random(0), defaultdict(Counter)
    for _ in range(workers):
        Visitor(study)
    ids = list(study.workers.values_list("id", flat=True))
    for worker_id in draw.choices(ids, range(1, workers + 1), k=pages):
        with leasing.turn(study.id, worker_id) as (locked, worker):
            lease = leasing.lease_page(locked, worker)
            Assignment.objects.filter(id=lease.assignment_id).update(state=Assignment.State.SUBMITTED)
        met[worker_id].update(system for item in lease.item_ids for system in systems[item])
    return met


@pytest.mark.parametrize("to", ["rate", "compare"])
def test_each_worker_meets_each_of_a_few_systems_equally_often(to):
    met = leased_by_a_crowd(study_to(to, rows_of(prompts=40)), workers=5, pages=60)
    assert all(len(counts) == 4 and len(set(counts.values())) == 1 for counts in met.values())


def test_no_system_keeps_a_place_on_the_page():
    pages = pages_of(study_to("rate", rows_of(prompts=12), seed=5))
    assert set(Counter(place for page in pages for place in enumerate(page)).values()) == {3}


def test_more_work_goes_on_further_items_and_then_on_more_votes():
    study = study_to("rate", rows_of(prompts=40), items=80, reward=10)
    sizes = plan_of(study).sizes
    assert [(s.items, s.prompts, s.votes_per_item, s.cost) for s in sizes] == [
        (40, 10, 3, 300),
        (80, 20, 3, 600),
        (160, 40, 3, 1200),
        (160, 40, 6, 2400),
    ]
    assert sizes[0].difference > sizes[1].difference > sizes[2].difference > sizes[3].difference
    assert "on the scale from 1 to 5" in plan_of(study).sentence()


def test_what_could_give_no_ranking_is_refused(turnout, tmp_path):
    for rows, flags, problem in (
        (rows_of(systems=1), [], "only the system Maker 0"),
        (rows_of(), ["--systems", "Maker 0"], "at least two systems"),
        (rows_of()[::5], [], "No prompt has the outputs of two systems"),
        (rows_of(), ["--size", 10**9], "size"),
    ):
        with pytest.raises(CommandError, match=problem):
            turnout("import_outputs", "o", write_csv(tmp_path / "o.csv", rows), "--to", "compare", *flags)
    assert not Dataset.objects.exists()


def planned(dataset, name, **changes):
    return plan_of(create_study(name, dataset, with_settings(design_for(dataset), changes)))


def test_a_plan_counts_only_the_votes_that_a_study_which_stops_early_is_ranked_by():
    dataset = dataset_to("compare", rows_of(prompts=20))
    two, early = (
        planned(dataset, "a", votes_per_item=2),
        planned(dataset, "b", votes_per_item=7, stop_early=True),
    )
    assert early.planned.difference == pytest.approx(two.planned.difference, rel=0.1)
    assert "first 2 votes" in early.advice


def test_a_plan_is_for_the_first_question_that_gives_a_ranking():
    dataset = dataset_to("compare", rows_of())
    sure = {"key": "sure", "type": "scale", "prompt": "How sure are you?", "options": [1, 2, 3]}
    better = {"key": "better", "type": "compare", "prompt": "Which?", "fields": ["output_1", "output_2"]}
    assert planned(dataset, "a", questions=[sure, better]).question == "Which?"
