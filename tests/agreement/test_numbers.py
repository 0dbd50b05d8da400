import json

import krippendorff
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

import agreement
from agreement import summarise_numbers
from tests.agreement.frames import exactly, frame_of, slow_interval

SHROUT_FLEISS = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
ICCS = ("icc", "icc_mean", "icc_two_way", "icc_two_way_mean")


def values(frame):
    return {key: found["value"] for key, found in summarise_numbers(frame).items() if key != "resampled_by"}


def ratings(seed, missing=0.0):
    draw = np.random.default_rng(seed)
    table = (draw.normal(size=(24, 1)) + draw.normal(size=4) / 2 + draw.normal(size=(24, 4))).round(seed % 2)
    return frame_of(*table).sample(frac=1 - missing, random_state=seed)


def test_by_hand():
    # The mean squares are 8 between items, 0.5 within them, 1.5 between workers and 0 left over.
    assert values(frame_of([1, 2], [3, 4], [5, 6])) == exactly(
        {
            "mean": 3.5,
            "krippendorff_alpha_interval": 6 / 7,
            "krippendorff_alpha_ordinal": 6 / 7,
            "icc": 7.5 / 8.5,
            "icc_mean": 7.5 / 8,
            "icc_two_way": 8 / 9,
            "icc_two_way_mean": 8 / 8.5,
        }
    )


def test_shrout_and_fleiss_example():
    found = values(frame_of(*SHROUT_FLEISS))
    assert [round(found[key], 2) for key in ICCS] == [0.17, 0.44, 0.29, 0.62]


@pytest.mark.parametrize("seed", range(6))
def test_unequal_counts_match_other_libraries(seed):
    frame = ratings(seed, missing=0.35)
    found, table = values(frame), frame.pivot(index="worker", columns="item", values="label")
    for level in ("interval", "ordinal"):
        expected = krippendorff.alpha(table.to_numpy(), level_of_measurement=level)
        assert found[f"krippendorff_alpha_{level}"] == exactly(expected)
    paired = frame[frame.duplicated("item", keep=False)].groupby("item")["label"]
    f, cast = stats.f_oneway(*(group for _, group in paired)).statistic, paired.size()
    k = (cast.sum() - (cast**2).sum() / cast.sum()) / (len(cast) - 1)
    assert (found["icc"], found["icc_mean"]) == exactly(((f - 1) / (f + k - 1), 1 - 1 / f))
    mean, means = agreement.mean(frame), table.mean()
    expected = (means.mean(), *stats.ttest_1samp(means, 0).confidence_interval())
    assert (mean.value, mean.low, mean.high) == exactly(expected)
    assert summarise_numbers(frame)["icc_two_way"]["reason"] == "not every worker rated every item"


@pytest.mark.parametrize("seed", range(3))
def test_two_way_matches_statsmodels(seed):
    frame = ratings(seed)
    items, workers, error = anova_lm(ols("label ~ C(item) + C(worker)", frame).fit())["mean_sq"]
    single, mean = agreement.icc_two_way(frame)
    assert single.value == exactly((items - error) / (items + 3 * error + 4 * (workers - error) / 24))
    assert mean.value == exactly((items - error) / (items + (workers - error) / 24))


@pytest.mark.parametrize("key", ["krippendorff_alpha_interval", "icc", "icc_two_way"])
def test_intervals_are_those_of_leaving_each_thread_out(key):
    frame, threads = ratings(1), pd.Series(np.arange(24) // 5)
    found = summarise_numbers(frame, threads)[key]
    expected = slow_interval(lambda rest: values(rest)[key], frame, threads)
    assert (found["low"], found["high"]) == exactly(expected)


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (-3, 1e9), (1e100, 0)])
def test_the_unit_does_not_matter(scale, shift):
    frame = ratings(0)
    before, after = values(frame), values(frame.assign(label=frame["label"] * scale + shift))
    assert after.pop("mean") == pytest.approx(before.pop("mean") * scale + shift)
    assert after == exactly(before)


@pytest.mark.parametrize("items", [[], [[1]], [[1], [2]], [[0.1, 0.1, 0.1]] * 7])
def test_agreement_is_undefined_without_pairs_or_variance(items):
    found = summarise_numbers(frame_of(*items))
    json.dumps(found, allow_nan=False)
    for key in (*ICCS, "krippendorff_alpha_interval", "krippendorff_alpha_ordinal"):
        assert found[key]["value"] is None and found[key]["reason"]


def test_any_small_table_gives_ordered_intervals_or_a_reason():
    draw = np.random.default_rng(0)
    for _ in range(300):
        table = draw.choice([0.1, 0.2, 0.7, None], draw.integers(1, 5, 2), p=[0.5, 0.2, 0.2, 0.1])
        found = summarise_numbers(frame_of(*table))
        json.dumps(found, allow_nan=False)
        del found["resampled_by"]
        for each in found.values():
            assert (each["value"] is None) == bool(each["reason"])
            assert each["value"] is None or abs(each["value"]) <= 1 + 1e-9
            assert each["low"] is None or each["low"] - 1e-9 <= each["value"] <= each["high"] + 1e-9


def test_one_rater_against_another():
    first, second = pd.Series([1, 2, 3, 4, None]), pd.Series([1, 3, 2, 8, 5, 6])
    found = agreement.compare_numbers(first, second)
    apart = found.mean_absolute_difference
    assert (found.spearman.value, apart.value, apart.low, apart.n) == exactly((0.8, 1.5, 0, 4))
    assert agreement.compare_numbers(first[:2], second[2:]).spearman.reason == "they share no item"


def test_summeval(real_data):
    table = pd.read_csv(real_data / "systems" / "summeval_people.csv")
    table["item"] = table["article"] + table["system"]
    known = {"coherence": 0.559128, "consistency": 0.899339, "fluency": 0.726206, "relevance": 0.452634}
    for column, alpha in known.items():
        assert round(agreement.interval_alpha(table.assign(label=table[column])).value, 6) == alpha
