"""Files in the shapes that people have reported. The right figures come from statsmodels and krippendorff."""

import shlex
from pathlib import Path

import pytest
from django.core.management import CommandError

from tabular import read_table
from tabular.reading import as_flags

CASES = Path(__file__).parents[1] / "cases"
TONE = {"votes": 36, "workers": 3, "items": 12, "fleiss_kappa": 0.664}
RATINGS = {
    "votes": 36,
    "workers": 4,
    "items": 10,
    "krippendorff_alpha": 0.729,
    "krippendorff_alpha_ordinal": 0.941,
}
HALVES = {
    "votes": 15,
    "items": 5,
    "krippendorff_alpha": 0.325,
    "krippendorff_alpha_ordinal": 0.81,
    "krippendorff_alpha_interval": 0.78,
}
RIGHT = {
    "adjudicated-column/sheet.csv": {"workers": 2, "fleiss_kappa": 0.749},
    "adjudicated-column/sheet2.csv": {"workers": 2, "fleiss_kappa": 0.749},
    "argilla/records.jsonl": TONE,
    "doccano-per-annotator/export.zip": TONE,
    "label-studio-project-each/installs": TONE,
    "label-studio-project-each/projects": TONE,
    "mt-bench-turns/human.jsonl": TONE,
    "na-missing/no_header.csv": RATINGS,
    "na-missing/with_header.csv": RATINGS,
    "potato/annotated_instances.tsv": TONE,
    "prodigy/binary.jsonl": {"fleiss_kappa": 0.649},
    "prodigy/choice.jsonl": TONE,
    "qualtrics/survey.csv": TONE,
    "raters-in-rows/matrix.csv": RATINGS,
    "raters-in-rows/matrix_words.csv": TONE,
    "true-vs-1/long.csv": {"workers": 2, "fleiss_kappa": 1},
    "true-vs-1/wide.csv": {"workers": 3, "fleiss_kappa": 1},
    "wide-decimal-comma/votes_wide.csv": HALVES,
    "wide-exponent/votes_wide.csv": HALVES,
    "wide-total-row/votes_wide.csv": HALVES,
}


def figures(result, keys):
    return {key: result[key]["value"] if isinstance(result[key], dict) else result[key] for key in keys}


@pytest.mark.parametrize("case", RIGHT)
def test_a_case_gives_its_figures_unasked_and_by_the_flags_that_it_prints(turnout, case):
    result = turnout("agreement", CASES / case)
    assert figures(result, RIGHT[case]) == pytest.approx(RIGHT[case], abs=0.005)
    again = turnout("agreement", CASES / case, *shlex.split(as_flags(result["reading"])))
    assert figures(again, RIGHT[case]) == figures(result, RIGHT[case])


@pytest.mark.parametrize(
    "arguments",
    [
        "argilla/records.jsonl --worker label.responses.users --label label.responses",
        "label-studio-project-each/projects --item text",
        "label-studio-project-each/installs --worker file",
        "mt-bench-turns/human.jsonl --label winner --item question_id,model_a,model_b,turn",
        "potato/annotated_instances.tsv --label tone",
        "prodigy/choice.jsonl --label accept",
        "qualtrics/survey.csv --worker ResponseId",
    ],
)
def test_the_flags_that_people_tried_give_the_same(turnout, arguments):
    case, *flags = arguments.split()
    assert figures(turnout("agreement", CASES / case, *flags), TONE) == pytest.approx(TONE, abs=0.001)


def test_a_first_row_that_could_number_the_columns_is_a_question(turnout):
    path = CASES / "na-missing/no_header_2raters.csv"
    with pytest.raises(CommandError, match="--header none if it is data, or --header 1 if"):
        turnout("agreement", path)
    assert figures(turnout("agreement", path, "--header", "none"), ["items", "workers"]) == {
        "items": 8,
        "workers": 2,
    }


@pytest.mark.parametrize(
    ("case", "first"),
    [
        ("title-as-wide-as-the-table/onecol.xlsx", "review"),
        ("title-as-wide-as-the-table/twocol.xlsx", "product"),
        ("title-as-wide-as-the-table/rightdate.xlsx", "review_id"),
        ("taken-for-a-corpus/twosheets.xlsx", "review_id"),
    ],
)
def test_the_table_under_a_title_is_found(case, first):
    table = read_table(CASES / case, ["id", "text", "label"])
    assert (table.header[0], len(table.rows), table.reading.header) == (first, 40, "2")


def test_a_merged_cell_stands_in_each_of_its_rows():
    priors = read_table(CASES / "merged-cells/items.xlsx").column("prior")
    assert [priors.count(prior) for prior in dict.fromkeys(priors)] == [3, 3]
