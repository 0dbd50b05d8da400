from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from errors import UserError
from tabular import Table
from tabular.dates import times


def read(*cells):
    return times(Table("a.csv", ["time"], [[cell] for cell in cells], [2, 3, 4]), "time")


@pytest.mark.parametrize(
    "cell",
    [
        "1619447400",
        "2021-04-26 14:30",
        "2021-04-26 14:30:00 UTC",
        "2021-04-26T16:30:00+02:00",
        "2021/04/26 16:30 GMT+2",
        "26.04.2021 14:30",
        "4/26/21 2:30 PM",
        "26-Apr-21 14:30",
        "April 26, 2021 2:30 pm",
        "Mon Apr 26 14:30:00 +0000 2021",
    ],
)
def test_every_spelling_is_the_same_moment(cell):
    assert read(cell, "") == [datetime(2021, 4, 26, 14, 30, tzinfo=UTC).timestamp(), None]


def test_another_date_in_the_column_settles_the_order():
    assert read("01/02/2021", "26/04/2021")[0] == read("2021-02-01")[0]
    assert read("01/02/2021", "04/26/2021")[0] == read("2021-01-02")[0]
    with pytest.raises(UserError, match="row 2: time is '01/02/2021', where the day or the month"):
        read("01/02/2021", "26/04/2021", "04/26/2021")


@pytest.mark.parametrize(
    "cell",
    [
        "01/02/2021",
        "21-04-26",
        "44312.6",
        "1619447400000",
        "1.6E+09",
        "14:30",
        "May 2021",
        "2021-04-26 14:30 CST",
    ],
)
def test_a_doubtful_time_names_its_row_its_value_and_the_fix(cell):
    with pytest.raises(UserError, match=r"row 3: time is '.*like 2021-04-26 14:30"):
        read("1619447400", cell)


@settings(derandomize=True)
@given(st.lists(st.sampled_from([*"0129/-.:+ TZ", "2021", "May", "pm", "UTC", "²"])).map("".join))
def test_any_cell_gives_a_time_or_a_named_error(cell):
    try:
        (moment,) = read(cell)
    except UserError:
        return
    assert (moment is None) == (not cell.strip())
