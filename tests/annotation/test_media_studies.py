"""What a worker gets of a study's images and audio, and when."""

import logging
import random
from collections import Counter

import pytest
from django.test import Client

from annotation.datasets.from_table import import_items
from annotation.models import Study
from annotation.studies.design import checked
from annotation.studies.editing import create_study, redesign
from annotation.work import leasing, worker_states
from errors import UserError
from modeling.runs import start_rating, start_run
from operations import lifecycle
from operations.erasure import erase
from operations.invariants import broken_invariants
from tests.support.media import (
    CHOICE,
    COMPARE,
    ahead_in,
    colour_at,
    fetch,
    media_study,
    no_files_left,  # noqa: F401
    picture,
    shown_in,
    statuses_of,
    write,
)
from tests.support.studies import Visitor, expire_leases, labels
from turnout.guards import WithoutSecrets

pytestmark = pytest.mark.django_db


def files_of(visitor):
    return shown_in(visitor.reply.text)


def choose_red(visitor):
    place = 1 + [colour_at(address)[0] for address in files_of(visitor)].index(200)
    assert visitor.send({"assignment": visitor.assignment, "q1": str(place)}).status_code == 200
    return place


def test_a_comparison_is_blind_and_shuffled_and_stores_the_column(tmp_path):
    study, places, seen = media_study(tmp_path, count=8, votes_per_item=3), [], []
    for visitor in (Visitor(study) for _ in range(3)):
        while visitor.assignment:
            assert not any(word in visitor.reply.text for word in ("secret", "sys_", ".png", ".webp"))
            first, second = (dict(fetch(each).headers) | {"Content-Length": 0} for each in files_of(visitor))
            assert first == second
            seen += files_of(visitor)
            places.append(choose_red(visitor))
    assert labels(study.votes) == ["A"] * 24 and set(places) == {1, 2} and len(set(seen)) == 48


def test_a_file_is_sent_in_parts_as_something_that_cannot_run(tmp_path):
    address = files_of(Visitor(media_study(tmp_path)))[0]
    whole = fetch(address)
    assert whole["Content-Type"] == "image/webp" and whole["X-Content-Type-Options"] == "nosniff"
    assert whole["Content-Security-Policy"].startswith("sandbox;") and "private" in whole["Cache-Control"]
    size = len(whole.body)
    for asked, start, end in [("0-0", 0, 1), ("5-", 5, size), ("-4", size - 4, size), ("3-9999", 3, size)]:
        part = fetch(address, Range=f"bytes={asked}")
        assert (part.status_code, part.body) == (206, whole.body[start:end])
        assert part["Content-Range"] == f"bytes {start}-{end - 1}/{size}"
    assert fetch(address, Range=f"bytes={size}-").status_code == 416
    assert fetch(address, Range="bytes=1-2,4-5").body == whole.body
    assert statuses_of([address[:-1], f"/m/{10**30}/0/x", address.replace("/0/", f"/{10**30}/")]) == {404}
    record = logging.makeLogRecord({"msg": f"Internal Server Error: {address}"})
    assert WithoutSecrets().format(record).endswith(" /m/…")


def _move(name):
    return lambda study, worker: worker_states.move(study, worker, name)


@pytest.mark.parametrize(
    ("event", "in_hand", "ahead", "sent"),
    [
        (lambda study, worker: None, 200, 200, 200),
        (lambda study, worker: (expire_leases(), leasing.reap_all(study)), 404, 404, 200),
        (lambda study, worker: lifecycle.move(study, "pause"), 200, 404, 200),
        (lambda study, worker: lifecycle.move(study, "close"), 200, 404, 404),
        (lambda study, worker: (lifecycle.move(study, "close"), expire_leases()), 404, 404, 404),
        (lambda study, worker: erase([worker]), 404, 404, 404),
        *((_move(name), 404, 404, 404) for name in ("exclude", "block", "revoke")),
    ],
)
def test_an_address_works_while_its_worker_may_see_the_item(tmp_path, event, in_hand, ahead, sent):
    visitor = Visitor(study := media_study(tmp_path))
    done = files_of(visitor)
    choose_red(visitor)
    earlier = shown_in(visitor.client.get(f"{visitor.path}?page=last").text)
    event(study, study.workers.get())
    addresses = (done, files_of(visitor), ahead_in(visitor.reply.text), earlier)
    assert list(map(statuses_of, addresses)) == [{404}, {in_hand}, {ahead}, {sent}]


def test_each_of_many_workers_gets_the_page_that_was_loaded_ahead_checks_too(tmp_path):
    question = COMPARE | {"reference": "winner"}
    study = media_study(tmp_path, question, count=24, votes_per_item=2, gold=4, check_every=3)
    visitors, draw, hits = [Visitor(study) for _ in range(5)], random.Random(0), Counter()
    while working := [visitor for visitor in visitors if visitor.assignment]:
        visitor = draw.choice(working)
        ahead, is_early = ahead_in(visitor.reply.text), study.votes.filter(status="counted").count() < 28
        choose_red(visitor)
        hits[ahead == sorted(files_of(visitor))] += is_early
    assert hits[False] == 0 and study.votes.filter(status="check").count() > 10
    assert study.votes.filter(status="counted").count() == 40 and not list(broken_invariants())


def test_reloading_or_skipping_shows_nothing_further_ahead(tmp_path):
    study = media_study(tmp_path, count=9, votes_per_item=1, max_pages=2)
    visitor = Visitor(study)
    ahead = ahead_in(visitor.reply.text)
    choose_red(Visitor(study))
    assert ahead_in(visitor.reload().reply.text) == ahead == ahead_in(visitor.skip().reply.text)
    choose_red(visitor)
    # It is their last page.
    assert sorted(files_of(visitor)) == ahead and not ahead_in(visitor.reply.text)


@pytest.mark.parametrize("seed", range(3))
def test_loading_ahead_loses_no_page_whoever_leaves_or_skips(tmp_path, seed):
    study, draw = media_study(tmp_path, count=6, votes_per_item=2), random.Random(seed)
    visitors = [Visitor(study) for _ in range(4)]
    for visitor in draw.choices(visitors, k=12):
        if visitor.reload().assignment:
            draw.choice([choose_red, choose_red, Visitor.skip, lambda _: expire_leases()])(visitor)
    for visitor in visitors[:2]:
        expire_leases()
        visitor.send({"revisit": "1"})
        while visitor.assignment:
            choose_red(visitor)
    assert study.votes.filter(status="counted").count() == 12 and not list(broken_invariants())


@pytest.mark.parametrize(
    ("question", "show", "why"),
    [
        (CHOICE | {"prompt": "Is {{sys_red}} red?"}, ["sys_red"], "would read the files' names"),
        (CHOICE | {"help": "{{sys_red}}", "show": ["sys_red"]}, [], "would read the files' names"),
        (CHOICE | {"options_from": ["sys_red", "sys_blue"]}, [], "would read the files' names"),
        (
            {"key": "a", "type": "text", "prompt": "Fix", "prefill": "sys_red"},
            [],
            "would read the files' names",
        ),
        (
            {"key": "a", "type": "spans", "prompt": "Mark", "field": "sys_red", "options": ["X"]},
            [],
            "would read",
        ),
        (CHOICE, [{"column": "sys_red", "alt": "sys_blue"}], "would read the files' names"),
        (CHOICE, [{"column": "sys_red", "as": "markdown"}], "so show it as image"),
        (CHOICE, [{"column": "prompt", "as": "audio"}], "holds no audio"),
        (CHOICE | {"reference": "about"}, [{"column": "sys_red", "alt": "about"}], "must not see it"),
        (COMPARE | {"fields": ["sys_red", "prompt"]}, [], "all texts, all images or all audio"),
    ],
)
def test_a_files_name_is_never_shown_as_text(tmp_path, question, show, why):
    with pytest.raises(UserError, match=why):
        media_study(tmp_path, question, show=show, count=1)


def test_one_column_of_media_is_shown_unasked_and_an_item_without_it_is_not(tmp_path):
    files = {"t.csv": "text,photo,about\nOne,1.png,A red square\nTwo,,\n", "1.png": picture()}
    dataset, design = import_items("d", write(tmp_path, files)), {"title": "T", "questions": [CHOICE]}
    study = create_study("s", dataset, checked(design))
    assert study.item_count == 1 and len(files_of(Visitor(study))) == 1
    show = ["text", {"column": "photo", "alt": "about", "optional": True}]
    study = create_study("t", dataset, checked(design | {"show": show, "items_per_page": 2}))
    assert study.item_count == 2 and 'alt="A red square"' in Visitor(study).reply.text


def test_checks_show_their_files_and_feedback_names_a_place(tmp_path):
    checks = [{"role": "practice", "a": "red/secret1.png", "b": "blue/secret2.png", "label": "A"}]
    study = media_study(tmp_path, count=3, checks=checks, attention=1, check_every=2, votes_per_item=1)
    visitor = Visitor(study)
    colours = [colour_at(address) for address in files_of(visitor)]
    red = 1 + colours.index((200, 10, 30))
    feedback = visitor.send({"assignment": visitor.assignment, "q1": str(3 - red)}).text
    assert f"The answer is “Image {red}”" in feedback and list(map(colour_at, shown_in(feedback))) == colours
    pages = [feedback]
    while visitor.reload().assignment:
        pages.append(visitor.reply.text)
        visitor.vote("1")
    [attention] = [page for page in pages if "please choose this one" in page]
    assert not shown_in(attention) and not any("secret" in page for page in pages)
    with pytest.raises(UserError, match=r"Check 1 has the sys_blue 'new.png', which is not one file of"):
        media_study(tmp_path, name="other", checks=[checks[0] | {"b": "new.png"}])


def test_a_ranking_and_a_questions_own_field_are_shown_too(tmp_path):
    rank = COMPARE | {"key": "order", "type": "rank", "alt": ["about", "prompt"]}
    visitor = Visitor(study := media_study(tmp_path, rank, CHOICE | {"show": ["sys_blue"]}, count=1))
    reds = [colour_at(address)[0] for address in files_of(visitor)]
    assert sorted(reds) == [30, 30, 200] and "sys_" not in visitor.reply.text
    places = {f"q1_{place}": "1" if red == 200 else "2" for place, red in enumerate(reds[:2], 1)}
    visitor.send({"assignment": visitor.assignment, **places, "q1-2": "No"})
    assert study.votes.get().answers == {"order": ["sys_red", "sys_blue"], "label": "No"}


def test_models_refuse_what_they_cannot_see(tmp_path):
    study = media_study(tmp_path)
    with pytest.raises(UserError, match="cannot rate it"):
        start_rating(study, "any")
    with pytest.raises(UserError, match="Models read only text"):
        start_run(study.dataset, "svm", study=study)
    pairs = import_items(
        "pairs", tmp_path / "study", {"text": "sys_red", "other": "sys_blue", "label": "winner"}
    )
    with pytest.raises(UserError, match="Models read only text"):
        start_run(pairs, "logreg")


def test_votes_and_predictions_from_files_join_a_comparison_of_images(tmp_path, turnout, bring):
    study = media_study(tmp_path)
    bring("study", "item,worker,label\ni0,ann,A\ni0,bob,sys_blue\ni1,ann,B\n")
    assert labels(study.votes) == ["A", "B", "B"]
    write(tmp_path, {"model.csv": "item,label\ni0,A\ni1,B\n"})
    turnout("import_predictions", "study", tmp_path / "model.csv", "--name", "judge")
    assert study.runs.get().predictions.count() == 2


def test_an_export_that_is_read_back_has_no_files_and_is_not_put_to_workers(tmp_path, turnout):
    Visitor(media_study(tmp_path)).finish("1")
    turnout("export", "study", "--out", tmp_path / "votes.csv")
    turnout("import_votes", "back", tmp_path / "votes.csv")
    back, design = Study.objects.get(name="back"), {"title": "T", "show": ["prompt"], "questions": [CHOICE]}
    texts = create_study("texts", back.dataset, checked(design))
    with_image = checked(design | {"show": ["sys_red"]})
    for attempt in (
        lambda: lifecycle.move(back, "resume"),
        lambda: create_study("images", back.dataset, with_image),
        lambda: redesign(texts, with_image),
    ):
        with pytest.raises(UserError, match="has only the names"):
            attempt()
    assert not Study.objects.get(state="open", dataset=back.dataset).task.media


def test_researchers_see_files_by_their_role(tmp_path, researcher):
    media_study(tmp_path)
    viewer, stranger = researcher("vi", study="viewer"), researcher("st")
    addresses = shown_in(viewer.get("/datasets/study/items/").text)
    assert len(addresses) == 6 and colour_at(addresses[0], viewer) == (200, 0, 30)
    assert [fetch(addresses[0], each).status_code for each in (stranger, Client())] == [404, 302]
    assert len(shown_in(viewer.post("/studies/study/preview/", {"start": "1"}).text)) == 2
