import json

import openpyxl
import pytest
from openpyxl.styles import Font

from errors import UserError
from tabular import read_table, read_tables


@pytest.fixture
def small_limits(monkeypatch):
    for name, limit in {"MAX_ROWS": 20, "MAX_COLUMNS": 10, "MAX_CELLS": 100}.items():
        monkeypatch.setattr(f"tabular.limits.{name}", limit)


def write(path, rows, columns, cell="x"):
    header = [f"c{number}" for number in range(columns)]
    body = [[cell] * columns] * rows
    records = [dict(zip(header, row, strict=True)) for row in body]
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in [header, *body]:
            book.active.append(row)
        book.save(path)
    elif path.suffix == ".json":
        path.write_text(json.dumps(records))
    elif path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, records)))
    else:
        separator = "," if path.suffix == ".csv" else "\t"
        path.write_text("".join(separator.join(row) + "\n" for row in [header, *body]))
    return path


@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl", "xlsx"])
def test_each_limit_holds_in_each_format(tmp_path, small_limits, suffix):
    path = tmp_path / f"table.{suffix}"
    assert len(read_table(write(path, 20, 5)).rows) == 20
    assert len(read_table(write(path, 10, 10)).header) == 10
    for rows, columns, message in [(21, 2, "20 rows"), (2, 11, "10 columns"), (11, 10, "100 cells")]:
        with pytest.raises(UserError, match=f"table.{suffix} has more than {message}"):
            read_table(write(path, rows, columns))


@pytest.mark.parametrize(("suffix", "cell"), [("csv", '"a,,,\n\n\nb"'), ("json", "{{{\n{")])
def test_what_stands_inside_a_cell_does_not_count(tmp_path, small_limits, suffix, cell):
    assert len(read_table(write(tmp_path / f"table.{suffix}", 20, 2, cell)).rows) == 20


def test_short_rows_count_as_wide_as_the_header(tmp_path, small_limits):
    (tmp_path / "table.csv").write_text("a,b,c,d,e,f,g,h\n" + "1,2\n" * 15)
    with pytest.raises(UserError, match="100 cells"):
        read_table(tmp_path / "table.csv", ["a"])


def test_joined_files_count_together_and_later_ones_stay_unread(tmp_path, small_limits):
    (tmp_path / "c.csv").write_text("")
    with pytest.raises(UserError, match=r"from a\.csv to b\.csv has more than 20 rows"):
        read_tables([write(tmp_path / "a.csv", 15, 2), write(tmp_path / "b.csv", 15, 2), tmp_path / "c.csv"])


def test_a_new_key_in_each_row_is_refused(tmp_path):
    (tmp_path / "keys.jsonl").write_text("".join(f'{{"key{number}": 1}}\n' for number in range(15_000)))
    with pytest.raises(UserError, match="50,000,000 cells"):
        read_table(tmp_path / "keys.jsonl")


def test_a_far_cell_in_a_sheet_counts_only_if_it_holds_something(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["Hello"])
    book.active["XFD10000"].font = Font(bold=True)
    book.save(tmp_path / "far.xlsx")
    assert read_table(tmp_path / "far.xlsx").rows == [["Hello"]]
    book.active["XFD10000"] = "stray"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(UserError, match="50,000,000 cells"):
        read_table(tmp_path / "far.xlsx")
