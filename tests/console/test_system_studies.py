"""From four systems of llmfao_outputs.jsonl to the paper's table, in Chromium. The workers' answers are simulated."""

import json
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.linear_model import LogisticRegression

from annotation.models import Study
from tests.support.browser import PHONE, act, assert_accessible, press

SYSTEMS = ["GPT 4", "Luminous Base", "Alpaca (7B)", "Claude v1"]
ITEMS = 24


def launch(page, file, design):
    """Make a study with the mouse alone, and return the addresses of the screens that it took."""
    page.goto("/new/")
    screens = [page.url]
    page.locator("#files").set_input_files(file)
    press(page, "Continue")
    screens.append(page.url)
    for name in SYSTEMS:
        page.get_by_role("checkbox", name=name, exact=True).check()
    page.get_by_role("radio", name=design).check()
    expect(page.locator(".found")).to_contain_text("4 systems")
    page.wait_for_load_state("networkidle")
    press(page, "Continue")
    page.wait_for_url("**/design/**")
    screens.append(page.url)
    page.get_by_label("Items", exact=True).fill(str(ITEMS))
    page.get_by_label("Items on a page").fill("4")
    page.get_by_label("Votes for each item").fill("2")
    press(page, "Continue")
    screens.append(page.url)
    expect(page.get_by_role("heading", name="What it can detect")).to_be_visible()
    press(page, "Launch")
    return screens


def work(page, link, whim):
    """Answer every item by the text on the screen, which must never name a system."""
    page.goto(link)
    press(page, "Start")
    while items := page.locator(".item").all():
        assert not any(name in page.content() for name in SYSTEMS)
        for item in items:
            options = item.locator("label:has(input[type=radio])").all()
            options[zlib.crc32(f"{whim}{item.inner_text()}".encode()) % len(options)].click()
        act(page, page.get_by_role("button", name="Submit").click)


def bare(output):
    """Without the blanks and the end-of-text token that some systems put around it."""
    return output.strip().removesuffix("</s>").strip()


def plain_means(votes):
    return votes["answer"].astype(float).groupby(votes["system"]).mean()


def plain_bradley_terry(votes):
    """As a logistic regression, in which a tie is half a win for each side."""
    sides = [(votes[f"system_{n}"].to_numpy()[:, None] == np.array(SYSTEMS)).astype(float) for n in (1, 2)]
    won = votes["answer"].map({"A": 1, "B": 0, "tie": 0.5}).to_numpy(float)
    fit = LogisticRegression(C=1e6, fit_intercept=False, tol=1e-9).fit(
        np.tile(sides[0] - sides[1], (2, 1)), np.repeat([1, 0], len(won)), np.r_[won, 1 - won]
    )
    return pd.Series(fit.coef_[0] - fit.coef_[0].mean(), SYSTEMS)


@pytest.mark.parametrize(
    ("design", "plain_scores"), [("Rate each output", plain_means), ("Compare two", plain_bradley_terry)]
)
def test_from_a_file_of_outputs_to_the_table(
    design, plain_scores, console, browser, celery_worker, real_data, site, turnout, tmp_path
):
    celery_worker("quick")
    file, page = real_data / "systems" / "llmfao_outputs.jsonl", console()
    assert len(launch(page, file, design)) <= 5
    study = Study.objects.get()
    work(browser(), site + study.path, "first")
    work(browser(viewport=PHONE), site + study.path, "second")

    turnout("export", study.name, "--out", tmp_path / "votes.jsonl")
    votes = pd.read_json(tmp_path / "votes.jsonl", lines=True, dtype=False)
    votes["answer"] = votes[study.task.only.key]
    rows = map(json.loads, file.read_text().splitlines())
    wrote = {(str(row["prompt_id"]), row["system"]): bare(row["output"]) for row in rows}
    outputs = [
        (vote["prompt_id"], vote[column], vote[column.replace("system", "output")].strip())
        for vote in votes.to_dict("records")
        for column in ("system", "system_1", "system_2")
        if column in vote
    ]
    assert len(votes) == 2 * ITEMS
    assert all(text == (wrote[prompt, system] or "[empty]") for prompt, system, text in outputs)
    assert pd.Series([system for _, system, _ in outputs]).value_counts().nunique() == 1

    press(page, "Report", "link")
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="LaTeX table", exact=True).click()
    table, scores = Path(download.value.path()).read_text().splitlines(), plain_scores(votes)
    for name, score in scores.items():
        shown = page.locator(".standings tr", has_text=name).locator(".score b").inner_text()
        assert float(shown.replace("−", "-")) == pytest.approx(score, abs=0.0051)
        assert any(name in row and "&" in row and shown.lstrip("−") in row for row in table)
    order = page.locator(".standings tbody .system").all_inner_texts()
    assert (scores[order].diff().dropna() < 1e-4).all()
