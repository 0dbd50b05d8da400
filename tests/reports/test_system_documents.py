"""A ranking as sentences, a page, LaTeX and text."""

import json

import msgspec
import numpy as np
import pandas as pd
import pytest

from agreement.systems import comparisons, errors, ratings
from agreement.systems.analysis import Analysis, analyse
from errors import UserError
from reports.systems.render.documents import FORMATS, ranking_file
from reports.systems.render.explaining import breakdown_sentence, length_sentence, position_sentence
from reports.systems.render.findings import findings, headline, overlap_note
from reports.systems.render.methods import methods
from reports.systems.render.text import as_text
from tests.reports.test_latex import AWKWARD, compiled
from tests.support.browser import PHONE, assert_accessible
from tests.support.preferences import simulated

HOSTILE = ["<script>alert(1)</script>", "\x1b[31mred\nline", *AWKWARD]


def graded(**means):
    """Ratings on 40 prompts whose means are just these, with no workers."""
    noise = np.random.default_rng(0).normal(0, 0.3, (40, len(means)))
    scores = pd.DataFrame(noise - noise.mean(axis=0) + np.linspace(-3, 3, 40)[:, None], columns=list(means))
    return (
        (scores + pd.Series(means))
        .rename_axis(index="prompt", columns="system")
        .stack()
        .rename("score")
        .reset_index()
    )


def with_everything(names):
    votes = simulated(0, systems=names, votes=150 * len(names), spread=3, length=0.3)
    votes["field:领域 <i>"] = np.array(HOSTILE[:3])[votes["prompt"] % 3]
    judges = {HOSTILE[0]: ratings(votes), AWKWARD[-1]: ratings(votes.assign(score=1))}
    return analyse(comparisons(votes), judges, question=HOSTILE[0], simulated_votes=len(votes))


@pytest.fixture(scope="module")
def awkward():
    return {"few": with_everything(HOSTILE), "<b>": with_everything([f"Model {n} (70B)" for n in range(59)])}


@pytest.mark.parametrize(
    ("means", "said"),
    [
        ({"A": 3, "B": 4}, "B is better than A."),
        ({"A": 3, "B": 3}, "A and B cannot be told apart yet."),
        ({"A": 5, "B": 3, "C": 3}, "A is the best of the 3 systems"),
        (
            {"A": 5, "B": 4.99, "C": 3},
            "A has the best score and is ahead of C, but cannot yet be told apart from B.",
        ),
        ({"A": 3.06, "B": 3.01, "C": 3}, "No two systems can be told apart yet, and about"),
        ({"A": 3}, "needs votes on at least two systems"),
    ],
)
def test_the_headline_claims_only_what_the_tests_support(means, said):
    assert said in headline(analyse(ratings(graded(**means))))


def test_a_lead_is_positive_where_lower_is_better():
    found = analyse(ratings(graded(A=4, B=3), lower_is_better=True))
    assert headline(found) == "B is better than A." and "B before A by 1.0" in findings(found)[0]


def test_no_system_is_called_the_best_of_those_that_never_met():
    votes = pd.concat(
        [simulated(seed, systems=names, spread=3) for seed, names in enumerate([["A", "B"], ["C", "D"]])]
    )
    assert headline(analyse(comparisons(votes))).startswith("No system can be called the best")


def test_overlapping_intervals_are_explained_only_where_such_a_pair_differs():
    assert "as A and B do" in overlap_note(analyse(ratings(graded(A=3.5, B=3))))
    assert overlap_note(analyse(ratings(graded(A=9, B=3)))) == ""


def test_the_effects_say_which_way_they_run():
    votes = simulated(0, prompts=60, votes=2000, length=0.6, position=-0.5)
    compared = analyse(comparisons(votes))
    assert length_sentence(compared).startswith("Longer outputs do better")
    assert position_sentence(compared).startswith("The output shown later is favoured")
    assert length_sentence(analyse(ratings(votes, lower_is_better=True))).startswith(
        "Shorter outputs do better"
    )


def test_a_breakdown_claims_a_change_of_order_only_where_both_leads_are_clear():
    def sentence(**poems):
        parts = {"news": graded(A=4, B=3), "poems": graded(**poems)}
        votes = pd.concat(parts, names=["field:topic"]).reset_index()
        return breakdown_sentence(analyse(ratings(votes)).breakdowns[0])

    assert "A is ahead of B for “news”, and behind it for “poems”" in sentence(A=3, B=4)
    assert sentence(A=3, B=3.02).startswith("No two systems clearly change places")


def test_the_methods_say_what_was_done_for_each_question(awkward):
    marks = simulated(0).assign(severity=["major", "minor", "no-error"] * 300)
    analyses = {
        "marks": analyse(errors(marks, {"major": 10}), weights={"major": 10}),
        "plain": analyse(ratings(graded(A=1, B=2))),
    }
    said = methods(analyses | {"few": awkward["few"]})
    expected = [
        "weighted major 10",
        "minor/punctuation 0.1",
        "For “plain”, the 95% intervals treat only prompts",
    ]
    expected += ["both prompts and workers", "half a win", "Bonferroni", "were simulated", "no part in the"]
    assert [phrase for phrase in expected if phrase not in said] == [] and said.count("Holm") == 1
    assert "simulated" not in methods(analyses) and headline(awkward["few"]).startswith("On simulated votes")


def test_the_tables_compile_and_fit_with_many_systems_and_any_names(awkward, tmp_path):
    text = ranking_file(
        awkward | dict.fromkeys(["coherence", "fluency"], awkward["<b>"]), "tex", "Votes"
    ).decode()
    compiled(tmp_path, text)
    assert "coherence & fluency" in text and "Model 58 (70B)" in text and "Includes simulated votes" in text


def test_names_stay_text_in_a_terminal_and_in_markdown(awkward):
    text, markdown = as_text(awkward), ranking_file(awkward, "md", "<i>").decode()
    assert "[31mred line" in text and not set(text + markdown) & set("\x1b\x07\u202e")
    assert r"\<script\>" in markdown and "<" not in markdown.replace(r"\<", "") and r"\<\|\>" in markdown


def test_the_page_stands_alone_and_fits_a_phone(awkward, browser):
    page = browser(viewport=PHONE, color_scheme="dark")
    page.set_content(ranking_file({"few": awkward["few"]}, "html", HOSTILE[0]).decode())
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.locator("script, link, img").count() == 0 and page.inner_text("h1") == HOSTILE[0]
    assert page.locator(".standings circle").count() == len(HOSTILE)
    assert page.locator("td.ahead").count() == sum(pair.differ for pair in awkward["few"].comparisons) > 0
    assert_accessible(page)


def test_another_suffix_is_refused(awkward):
    with pytest.raises(UserError, match=r"\.html, \.tex, \.md"):
        ranking_file(awkward, "pdf", "Votes")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(24))
def test_the_first_few_votes_of_any_study_can_be_stored_and_shown(seed):
    draw = np.random.default_rng(seed)
    sizes = {
        name: int(draw.choice(among)) for name, among in [("prompts", [1, 2, 5]), ("workers", [1, 2, 5])]
    }
    votes = simulated(seed, int(draw.integers(2, 7)), votes=int(draw.choice([1, 2, 4, 12, 40])), **sizes)
    votes = votes.assign(score=votes["score"].round() * draw.choice([0, 1e-7, 1, 1e7]))
    votes["field:part"] = votes["prompt"] % 2
    for column in ("length", "a_length", "a_first"):
        votes[column] = votes[column].where(draw.random(len(votes)) < 0.9)
    ours, theirs = (
        [comparisons, ratings][draw.integers(2)](
            rows.drop(columns=[name for name in ("prompt", "worker") if draw.random() < 0.2])
        )
        for rows in (votes, votes.sample(frac=0.7, random_state=seed))
    )
    found = analyse(ours, {"judge": theirs})
    stored = msgspec.convert(json.loads(json.dumps(msgspec.to_builtins(found), allow_nan=False)), Analysis)
    assert stored == found
    for text in [
        as_text({"q": stored}),
        *(ranking_file({"q": stored}, each, "T").decode() for each in FORMATS),
    ]:
        assert found.systems[0].name in text and not {"nan", "inf", "None"} & set(
            text.replace("None of", "").split()
        )
