"""Honest, random, one-sided and vanishing workers, all simulated, through real pages and a fake Prolific."""

import random
from collections import Counter

from tests.crowds.participants import arrive
from tests.support.browser import PHONE, assert_accessible
from tests.support.studies import apple, pair_study

KINDS = [
    "honest",
    "honest",
    "random",
    "honest",
    "vanishing",
    "honest",
    "one-sided",
    "honest",
    "honest",
    "honest",
]


def behaviour(kind, draw):
    def at_random(choices):
        # By text, since the order on the page is a secret draw that no seed fixes.
        return draw.choice(sorted(choices, key=lambda choice: choice[1]))

    def honest(choices):
        told = [choice for choice in choices if "choose this one" in choice[1]]
        return told[0] if told else apple(choices) if draw.random() < 0.8 else at_random(choices)

    return {"random": at_random, "one-sided": lambda choices: choices[0]}.get(kind, honest)


def test_the_study_fills_everyone_is_paid_once_and_the_bad_are_flagged(
    prolific, turnout, http, site, console
):
    draw = random.Random(0)
    gold = [
        {"title": "I grow fruit. AMA", "a": f"Apple gold {n}?", "b": f"Berry gold {n}?", "label": "A"}
        for n in range(9)
    ]
    study = pair_study(180, "study", checks=gold, attention=3, check_every=4)
    turnout("publish", "study", "--crowd", "prolific", "--pages", 16, "--budget", "200", "--yes")
    kinds, flagged, finished, partial = {}, set(), [], []
    while prolific.study["status"] == "ACTIVE" and (arrival := arrive(prolific, http)):
        entry, visitor = arrival
        kind = kinds[entry["participant"]] = KINDS[len(kinds) % len(KINDS)]
        if kind == "vanishing":
            visitor.vote(behaviour(kind, draw))
            entry["status"] = draw.choice(["RETURNED", "TIMED-OUT"])
            partial.append(entry["id"])
        else:
            assert visitor.assignment, "someone was sent in with no work left"
            visitor.finish(behaviour(kind, draw))
            prolific.complete(entry)
            finished.append(entry["id"])
        if turnout("sync", "study")["votes"] == 900:
            rows = [row for row in turnout("review", "study", "--real-ids")["workers"] if row["flags"]]
            if (
                new := {row["outside_id"] for row in rows if kinds[row["outside_id"]] != "vanishing"}
                - flagged
            ):
                flagged |= new
                turnout("review", "study", "--exclude", *new)
    for _ in range(2):
        turnout("review", "study", "--approve-all"), turnout("review", "study", "--pay-partial")

    assert set(Counter(study.votes.filter(status="counted").values_list("item_id", flat=True)).values()) == {
        5
    }
    assert turnout("report", "study")["votes"] == 900
    assert sorted(whom for whom, _ in prolific.payments) == sorted(finished + partial)
    bad = {name for name, kind in kinds.items() if kind in ("random", "one-sided")}
    precision, recall = len(flagged & bad) / len(flagged), len(flagged & bad) / len(bad)
    print(f"{len(kinds)} simulated workers, {len(bad)} bad: precision {precision:.2f}, recall {recall:.2f}")
    assert precision >= 0.7 and recall >= 0.7

    page = console(viewport=PHONE)
    for path in ("crowds/", "review/?wage=20"):
        page.goto(f"{site}/studies/study/{path}")
        assert_accessible(page)
        assert prolific.token not in page.content()
    assert "Chose whichever stood first 100% of the time." in page.content()
