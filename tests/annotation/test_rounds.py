"""Which items a round takes, what it may change, and how rounds go together."""

import random

import pytest
from django.core.management import CommandError

from annotation.adjudication.lessons import teach
from annotation.adjudication.rulings import adjudicate
from annotation.models import Study
from annotation.studies import pooling
from annotation.studies.design import changed, checked, design_of
from annotation.studies.editing import add_items, add_votes, redesign
from annotation.studies.matching import match_labels
from annotation.studies.references import asked_items, reference_columns
from annotation.studies.rounds import undo_round
from annotation.studies.scopes import of_round, pools, within
from errors import UserError
from operations.invariants import broken_invariants
from operations.rounds import next_round
from tests.support.every_type import answer_all, every_type_study
from tests.support.studies import Visitor, expire_leases, labels, study_of, text_study

pytestmark = pytest.mark.django_db
POLITE = [{"key": "label", "type": "choice", "prompt": "Polite?", "options": ["Yes", "No"]}]


def now():
    return Study.objects.get(name="study")


def items(number):
    return asked_items(of_round(now(), number))


def quotas():
    return list(now().work_pages.order_by("id").values_list("votes_wanted", "free_seats"))


@pytest.fixture(autouse=True)
def nothing_is_broken(db):
    yield
    assert list(broken_invariants()) == []


def test_a_round_takes_as_many_fresh_items_and_then_those_that_nobody_answered(turnout):
    study = text_study(7, design_items=4, votes_per_item=1)
    Visitor(study).vote().vote()
    answered, held = set(study.votes.values_list("item_id", flat=True)), study.assignments.get(state="leased")
    assert {"round": 2, "items": 4}.items() <= turnout("next_round", "study").items()
    assert items(2) & items(1) == items(1) - answered - set(held.page.item_ids)


def test_a_round_that_finds_no_item_changes_nothing(turnout):
    Visitor(text_study(2)).finish()
    with pytest.raises(CommandError, match="No fresh item is left"):
        turnout("next_round", "study")
    with pytest.raises(CommandError, match="no disputed items"):
        turnout("next_round", "study", "--disputed")
    assert turnout("next_round", "study", "--same", "--check")["items"] == 2 and now().round == 1


def test_no_round_asks_about_an_item_whose_answer_a_check_gave_away():
    study = text_study(8, design_items=2, gold=2, checks=[{"role": "practice", "id": "t0", "label": "RQ"}])
    next_round(study, changed(design_of(study), gold=0, checks=[], items=1))
    add_items(now(), None)
    assert len(items(2)) == 5 and study.dataset.items.get(key="t0").id not in items(2)


def test_the_disputed_ones_come_again_but_for_those_ruled_on(turnout):
    study = text_study(4, votes_per_item=2)
    Visitor(study).finish("RQ"), Visitor(study).vote("RQ").finish("IQ")
    ruled, *others = study.votes.filter(answers__label="IQ").values_list("item_id", flat=True)
    study.all_rulings.create(item_id=ruled, answer="IQ", by="ada")
    assert turnout("next_round", "study", "--disputed")["items"] == 2 and items(2) == set(others)
    turnout("rounds", "study", "--undo", 2)
    assert "take the place of 1 ruling" in turnout("next_round", "study", "--same")["notes"][0]


def test_a_file_changes_only_the_settings_that_it_gives(turnout, tmp_path):
    study = text_study(9, design_items=3, votes_per_item=2)
    Visitor(study).finish()
    (file := tmp_path / "next.toml").write_text(
        'instructions = "Be kind."\nlabels = ["Yes", "No"]\ndiscard_label = ""'
    )
    begun = turnout("next_round", "study", "--file", file, "--items", 2)
    assert (begun["items"], begun["votes_per_item"], begun["instructions_version"]) == (2, 2, 2)
    assert "no longer take 3 votes of round 1" in begun["notes"][0]
    assert (
        list(now().task.only.labels()) == ["Yes", "No"] and now().task.only.prompt == study.task.only.prompt
    )
    assert "Be kind" not in turnout("study_file", "study", "--round", 1)["toml"]
    file.write_text('consent = "New terms"')
    with pytest.raises(CommandError, match="consent cannot change"):
        turnout("next_round", "study", "--file", file)


def test_settings_change_until_the_rounds_first_vote_and_keep_its_items():
    study = text_study(9, design_items=3)
    worker = Visitor(study).finish()
    study = next_round(study, draw="same")
    redesign(study, changed(design_of(study), questions=POLITE, seed=5))
    assert items(2) == items(1) and labels(of_round(now(), 1).votes) == ["RQ"] * 3
    worker.reload().vote("Yes")
    with pytest.raises(UserError, match="begin a new round"):
        redesign(now(), changed(design_of(now()), seed=6))
    with pytest.raises(UserError, match="cannot be undone"):
        undo_round(now())


def test_undoing_a_round_brings_the_last_one_back_closed(turnout):
    study = text_study(9, design_items=3, votes_per_item=1)
    worker, before = Visitor(study).vote(), design_of(study)
    expire_leases()
    next_round(study, changed(before, questions=POLITE, instructions="Other", gold=0, votes_per_item=5))
    assert Visitor(now()).assignment
    with pytest.raises(CommandError, match="being answered now"):
        turnout("rounds", "study", "--undo", 2)
    turnout("rounds", "study", "--undo", 2, "--take-pages-back")
    assert design_of(now()) == before and now().state == "closed" and now().pages.count() == 3
    Study.objects.update(state="open")
    worker.send({"start": "1"})
    assert len(labels(worker.reload().finish() and now().votes)) == 3


@pytest.mark.parametrize("is_changed", [False, True])
def test_only_changed_questions_need_new_checks_and_are_practised_again(is_changed):
    check = {"role": "quiz", "text": "Really?", "label": "RQ"}
    study = text_study(4, design_items=2, checks=[check])
    worker = Visitor(study)
    worker.send({"start": "1"})
    worker.finish()
    design = design_of(study)
    if is_changed:
        with pytest.raises(UserError, match="needs checks that fit"):
            next_round(study, changed(design, questions=POLITE))
        design = changed(design, questions=POLITE, checks=[check | {"label": "Yes"}])
    next_round(study, design)
    assert ("Really?" in worker.reload().reply.text) == is_changed


@pytest.mark.parametrize(
    ("question", "change", "takes"),
    [
        ({"type": "choice", "options": ["a", "b"]}, {"options": ["c", "b", "a"], "prompt": "Other?"}, True),
        ({"type": "choice", "options": ["a", "b", "c"]}, {"options": ["a", "b"]}, False),
        ({"type": "choice", "options": ["a", "b"]}, {"type": "multi"}, False),
        ({"type": "multi", "options": ["a", "b"]}, {"options": ["a", "b", "c"]}, False),
        ({"type": "multi", "options": ["a", "b"]}, {"options": ["b", "a"]}, True),
        ({"type": "scale", "options": [1, 2, 3]}, {"options": [1, 2, 3, 4]}, False),
        ({"type": "scale", "options": ["low", "high"]}, {"options": ["high", "low"]}, False),
        ({"type": "number", "min": 0, "max": 10}, {"max": 100}, False),
        ({"type": "number", "min": 0, "max": 10}, {"slider": True}, True),
        ({"type": "compare", "fields": ["a", "b"]}, {"fields": ["b", "a"]}, False),
        ({"type": "rank", "options": ["a", "b"]}, {"options": ["a", "b", "c"]}, False),
        ({"type": "spans", "field": "a", "options": ["X"]}, {"relations": ["of"]}, False),
        ({"type": "text"}, {"rows": 9}, True),
    ],
)
def test_which_earlier_answers_a_changed_question_takes(question, change, takes):
    earlier, later = (
        checked({"title": "T", "questions": [{"key": "q", "prompt": "Well?"} | each]}).only
        for each in (question, question | change)
    )
    assert later.takes_answers_of(earlier) == takes


def test_every_type_of_question_goes_through_two_pooled_rounds(turnout):
    study = every_type_study(4, items_per_page=2, votes_per_item=1)
    redesign(study, changed(design_of(study), items=2))
    worker = answer_all(Visitor(study))
    turnout("next_round", "study"), turnout("rounds", "study", "--pool", 1, 2)
    answer_all(worker.reload())
    assert turnout("report", "study")["votes"] == 4


def test_the_overlap_holds_as_a_round_grows_and_gains_votes():
    study = text_study(20, design_items=10, votes_per_item=2, overlap=20)
    assert sorted(quotas()) == [(1, 1)] * 8 + [(2, 2)] * 2
    add_items(study, 3), add_items(study, None), add_votes(study, 1)
    assert sorted(quotas()) == [(1, 1)] * 16 + [(3, 3)] * 4
    for _ in range(4):
        Visitor(study).finish()
    assert study.votes.count() == 28
    with pytest.raises(UserError, match="overlap"):
        changed(design_of(study), stop_early=True)


@pytest.mark.parametrize(("flags", "added"), [([], 4), (["--leave-out", 1], 7)])
def test_growing_takes_what_has_no_final_votes(turnout, flags, added):
    Visitor(text_study(10, design_items=3)).finish()
    turnout("next_round", "study"), turnout("rounds", "study", *flags)
    assert turnout("rounds", "study", "--grow")["added"] == added


def test_nothing_breaks_a_pool():
    study = text_study(10, design_items=3)
    Visitor(study).finish()
    study = next_round(study)
    pooling.pool(study, [1, 2]), pooling.count_in_final_labels(study, 1, False)
    assert add_items(study, None) == 4
    with pytest.raises(UserError, match="out of its pool first"):
        redesign(now(), changed(design_of(now()), questions=POLITE))
    next_round(study, among=items(1))
    with pytest.raises(UserError, match="rounds 1 and 3 share 3 items"):
        pooling.pool(study, [2, 3])
    seen = pooling.state_of(study)
    assert pooling.set_apart(study, 1, seen) and pools(study) == [(1,), (2,), (3,)]
    with pytest.raises(UserError, match="someone has changed"):
        pooling.pool(study, [2, 3], seen)


def test_any_rounds_count_each_of_their_items_once():
    draw, study = random.Random(0), text_study(12, design_items=4)
    ids = list(study.dataset.items.values_list("id", flat=True))
    for _ in range(4):
        study = next_round(study, among=draw.sample(ids, 5))
    add_items(study, 2)
    for view in (within(now(), draw.sample(range(1, 6), draw.randint(2, 5))) for _ in range(12)):
        assert (view.item_count, view.page_count) == (len(asked_items(view)), view.work_pages.count())


def test_a_match_reaches_earlier_rounds_and_their_gold():
    study = next_round(text_study(9, design_items=2, gold=1))
    match_labels(study, "label", {"RQ": "IQ"})
    for view in (of_round(now(), 1), now()):
        [gold] = view.round_pages.get(purpose="check").item_ids
        assert view.task.only.match == {"RQ": "IQ"}
        assert study.dataset.items.model.objects.get(id=gold).references == {"label": "IQ"}


def test_an_earlier_rounds_known_answers_stay_withheld():
    rows = [{"text": f"Text {n}", "right": "Yes"} for n in range(4)]
    study = study_of(rows, POLITE[0] | {"reference": "right"}, show=["text"], items=2)
    next_round(study, changed(design_of(study), questions=POLITE))
    assert reference_columns(study.dataset) == {"right"}


def test_an_imported_study_goes_on_and_its_upload_can_still_be_removed(turnout, bring):
    rows = "".join(
        f"{n},Text {n},{who},{'AB'[n * len(who) % 2]}\n" for n in range(4) for who in ("ann", "bo")
    )
    first = bring("study", f"item,text,worker,label\n{rows}")["upload"]
    assert turnout("next_round", "study", "--disputed")["items"] == 2
    bring("study", "item,worker,label\n1,ann,A\n")
    turnout("remove", "study", "--upload", first, "--yes")
    assert list(now().all_votes.values_list("round", "worker__outside_id")) == [(2, "ann")]


def test_a_studys_own_earlier_votes_are_not_imported_into_a_later_round(turnout, tmp_path):
    Visitor(text_study(2)).finish()
    turnout("next_round", "study", "--same"), turnout("export", "study", "--out", tmp_path / "votes.csv")
    with pytest.raises(CommandError, match="votes of round 1"):
        turnout("import_votes", "study", tmp_path / "votes.csv")


def test_a_file_that_came_in_an_earlier_round_does_not_count_again(turnout, bring):
    rows = "item,text,worker,label\n1,One,ann,A\n1,One,bo,B\n2,Two,ann,A\n2,Two,bo,A\n"
    bring("study", rows), turnout("next_round", "study", "--disputed")
    with pytest.raises(CommandError, match="Round 2 does not ask about 1 of the file's items, such as '2'"):
        bring("study", rows)
    turnout("rounds", "study", "--undo", 2), turnout("next_round", "study", "--same")
    with pytest.raises(CommandError, match="votes of round 1"):
        bring("study", rows)
    assert bring("study", rows.replace("bo,B", "bo,A"))["added"] == 4


def test_a_ruling_does_not_outlive_the_round_that_is_undone():
    study = next_round(text_study(4, design_items=2))
    # As where the votes that it settled have been erased, or their upload removed.
    study.all_rulings.create(item_id=min(items(2)), round=2, answer="IQ", by="ada")
    undo_round(study)
    assert not study.all_rulings.exists()


def test_a_file_that_study_file_wrote_also_brings_back_the_defaults_that_it_leaves_out(turnout, tmp_path):
    first, file = design_of(text_study(9, design_items=2, votes_per_item=3)), tmp_path / "first.toml"
    next_round(now(), changed(first, votes_per_item=2, overlap=50, attention=1))
    (
        turnout("study_file", "study", "--round", 1, "--out", file),
        turnout("next_round", "study", "--file", file),
    )
    assert design_of(now()) == first
    for number in (0, 4, 10**30):
        with pytest.raises(CommandError, match=f"no round {number}"):
            turnout("study_file", "study", "--round", number)


def test_gold_that_is_added_to_a_round_is_no_example_of_its_instructions():
    study = text_study(4, design_items=1)
    Visitor(study).finish()
    taught = study.votes.get().item.key
    adjudicate(study, taught, "IQ", "ada"), teach(study, taught, "example")
    study = next_round(study)
    for seed in range(4):
        redesign(now(), changed(design_of(now()), gold=2, gold_ids=[], seed=seed))
        assert not items(1) & set(now().rounds.get(number=2).given_away)
