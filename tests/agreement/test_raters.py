import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from statsmodels.stats import inter_rater
from statsmodels.stats.contingency_tables import mcnemar

from agreement import alt_test, compare, paired_test, rank_correlation, score

triples = st.lists(st.text("ABC", min_size=3, max_size=3), min_size=2, max_size=40)


def raters(items):
    return [pd.Series(labels) for labels in zip(*items, strict=True)]


def test_the_papers_55_percent_on_300_pairs_is_not_clearly_above_chance():
    found = compare(*raters(["AA"] * 83 + ["BB"] * 82 + ["AB"] * 67 + ["BA"] * 68))
    assert found.agreement.value == 0.55 and found.agreement.low < 0.5 and 0.05 < found.p < 0.1
    assert found.p == pytest.approx(inter_rater.cohens_kappa([[83, 67], [68, 82]]).pvalue_two_sided)


def test_items_that_go_together_count_for_less():
    first, second = raters([pair for pair in ["AA", "BB"] * 7 + ["AB", "BA"] * 3 for _ in range(10)])
    alone, together = compare(first, second), compare(first, second, pd.Series(np.arange(200) // 10))
    assert alone.p < 0.001 and together.p > 0.05 and together.agreement.low < 0.5 < alone.agreement.low


@pytest.mark.filterwarnings("ignore")
@given(triples)
def test_scores_and_the_paired_test_match_other_libraries(items):
    truth, first, second = raters(items)
    found = score(truth, first)
    theirs = precision_recall_fscore_support(truth, first, average="macro", zero_division=0)[:3]
    assert (found.precision.value, found.recall.value, found.f1.value) == pytest.approx(theirs, abs=1e-9)
    assert found.confusion == confusion_matrix(truth, first).tolist()
    table = confusion_matrix(first == truth, second == truth, labels=[False, True])
    assert paired_test(truth, first, second).p == pytest.approx(mcnemar(table).pvalue, abs=1e-9)


def test_rank_correlation_matches_scipy():
    x, y = np.random.default_rng(0).integers(5, size=(2, 50))
    assert rank_correlation(pd.Series(x), pd.Series(x + y)).value == pytest.approx(spearmanr(x, x + y)[0])
    assert rank_correlation(pd.Series(x), pd.Series(0 * y)).value is None


def test_the_alternative_annotator_test_matches_the_18_published_results(real_data):
    rows = [line.strip("| ").split(" | ") for line in (real_data / "README.md").read_text().splitlines()]
    models = next(row[1:] for row in rows if row[0] == "set, epsilon")
    checked = 0
    for head, *cells in (row for row in rows if re.fullmatch(r"\w+, 0\.\d", row[0])):
        name, epsilon = head.split(", ")
        people, llms = (
            json.loads((real_data / f"alt_test/{name}/{who}_annotations.json").read_text())
            for who in ("human", "llm")
        )
        votes = pd.DataFrame(
            [(i, w, label) for w in people for i, label in people[w].items()],
            columns=["item", "worker", "label"],
        )
        for model, published in zip(models, cells, strict=True):
            found = alt_test(votes, pd.Series(llms[model]), float(epsilon))
            assert f"{found.winning_rate:.2f}, {found.advantage:.2f}" == published, (name, model)
            checked += 1
    assert checked == 18
