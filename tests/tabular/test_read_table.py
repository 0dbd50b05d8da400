import bz2
import csv
import gzip
import io
import json
import lzma

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from errors import UserError
from tabular import read_table
from tabular.files import zstd
from tabular.writing import Sheet, as_csv, write_table

HEADER = ["id", "text", "label"]
ROWS = [
    ["1234567890123456789", 'Café, or "tea"; which?', "NA"],
    ["007", "Two\nlines 😀", "None"],
    ["1.50", "Plain", ""],
]


def delimited(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue()


CLEAN = delimited([HEADER, *ROWS])
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


@pytest.fixture
def read(tmp_path):
    def read(content, expected=HEADER):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, expected)

    return read


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


SAVED_AS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "semicolons": delimited([HEADER, *ROWS], ";"),
    "tabs": delimited([HEADER, *ROWS], "\t"),
    "separator hint": "sep=;\n" + delimited([HEADER, *ROWS], ";"),
    "loud header": delimited([[" ID", "Text ", "LABEL"], *ROWS]),
    "title": "Questions, spring batch\n\n" + CLEAN,
    "padded title": delimited([["Questions", "", ""], HEADER, *ROWS]),
    "empty rows": delimited([[], HEADER, ROWS[0], ["", "", ""], *ROWS[1:], []]),
    "trailing separators": delimited([[*row, ""] for row in [HEADER, *ROWS]]),
    "joined files": delimited([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json array": json.dumps(RECORDS, indent=2),
    "xlsx": workbook(data=[["Questions"], [], HEADER, *ROWS]),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zstandard": zstd.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("expected", [HEADER, ()], ids=["columns known", "columns unknown"])
@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(read, form, expected):
    table = read(SAVED_AS[form], expected)
    assert (table.header, table.rows) == (HEADER, ROWS)


REFUSED = {
    "is empty": " \n\n",
    "not utf-8 text, or is damaged near byte 19": "id,text\n1,Café?\n2,".encode() + b"\xff",
    "looks like a PDF": b"%PDF-1.7\n\xe2\xe3",
    "row 3: a cell opens with a quote": 'id,text\n1,a\n2,"never closed\n3,c\n',
    "row 3: 3 cells stand under 2 headings": "id,text\n1,a\n2,well, why?\n",
    "commas or semicolons": "a,b;c\n1,2;3\n",
    "line 2: this is not valid JSON": '{"text": "a"}\n{"text": "b',
    "line 2: each row must be": '{"text": "a"}\n3\n',
    "nested too deeply": '{"text": ' + "[" * 100_000,
    "cut off or damaged": gzip.compress(CLEAN.encode())[:-12],
    "table is cut off": zstd.compress(CLEAN.encode())[:-5],
    "damaged workbook": SAVED_AS["xlsx"][:500],
    "sheets one and two": workbook(one=[HEADER], two=[HEADER]),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_file_is_refused_with_the_cause(read, message):
    with pytest.raises(UserError, match=message):
        read(REFUSED[message])


@pytest.mark.parametrize("form", ["gzip", "xlsx"])
def test_the_size_limit_applies_to_the_unpacked_table(read, monkeypatch, form):
    monkeypatch.setattr("tabular.loading.MAX_BYTES", 50)
    with pytest.raises(UserError, match="split it"):
        read(SAVED_AS[form])


@pytest.mark.parametrize(
    "content", ["text\nwhy\0?\nhow\0?", '{"text":"why\\u0000?"}\n{"text":"how\\u0000?"}']
)
def test_nuls_are_removed_with_one_warning(read, content):
    table = read(content)
    assert table.column("text") == ["why?", "how?"]
    assert len(table.notes) == 1


def test_json_numbers_keep_their_digits(read):
    table = read('{"id": 1234567890123456789, "label": 1.50}\n{"id": null, "label": true}')
    assert table.rows == [["1234567890123456789", "1.50"], ["", "true"]]


def test_half_an_emoji_becomes_storable(read):
    assert read('{"text": "why? \\ud83d"}').rows == [["why? \ufffd"]]


def test_commas_do_not_split_a_table_of_one_column(read):
    assert read('text\nWell, why?\n"So, how?"\n').column("text") == ["Well, why?", "So, how?"]


def test_a_name_inside_a_quoted_cell_does_not_choose_the_separator(read):
    assert read('"a","b"\n"1","image;text;sound"\n').rows == [["1", "image;text;sound"]]


def test_tsv_without_quoting_keeps_its_quotes(read):
    assert read('id\ttext\n1\t"Soon" is when?\n').rows == [["1", '"Soon" is when?']]


def test_short_rows_are_padded_with_a_note(read):
    table = read("id,text,label\n1,a\n")
    assert table.rows == [["1", "a", ""]]
    assert "from row 2" in table.notes[0]


def test_the_sheet_with_the_expected_columns_is_read(read):
    assert read(workbook(about=[["Made in May"]], data=[HEADER, [12, "a", 0.5]])).rows == [["12", "a", "0.5"]]


@pytest.mark.parametrize(
    "content",
    ["Title\nid,text\n1.23457E+18,a\n", workbook(data=[[], ["id"], [1234567890123456789]])],
    ids=["csv", "xlsx"],
)
def test_a_rounded_id_is_refused_with_its_row(read, content):
    with pytest.raises(UserError, match="row 3: a spreadsheet has rounded"):
        read(content).ids("id")


def test_a_reddit_id_is_not_taken_for_a_rounded_number(read):
    assert read("id,text\n1e345,a\n").ids("id") == ["1e345"]


def test_a_doubled_heading_is_refused_only_when_it_is_needed(read):
    table = read("id,text,Text\n1,a,b\n")
    assert table.column("id") == ["1"]
    with pytest.raises(UserError, match="rename one"):
        table.column("text")


cells = st.text(st.sampled_from("ab é😀,;|\t\"'\n07")).map(str.strip)
reusing_the_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@reusing_the_file
@given(st.lists(st.tuples(cells, cells)), st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-16"]))
def test_any_cells_come_back_as_written(read, pairs, separator, encoding):
    rows = [[str(number), *pair] for number, pair in enumerate(pairs)]
    assert read(delimited([HEADER, *rows], separator).encode(encoding)).rows == rows


@reusing_the_file
@given(st.sampled_from(list(SAVED_AS.values())), st.integers(0, 150), st.binary(max_size=20))
def test_damage_gives_a_table_or_a_named_error(read, content, cut, noise):
    content = content.encode() if isinstance(content, str) else content
    try:
        table = read(content[:cut] + noise + content[cut + 5 :])
    except UserError:
        return
    assert all(len(row) == len(table.header) for row in table.rows)


@pytest.mark.parametrize(
    ("content", "header", "count"),
    [
        ("kind,body\nimage,A cat\ntext,Hello\n", ["kind", "body"], 2),
        ("kind,role,body\nimage,answer,1\ntext,question,Hello\n", ["kind", "role", "body"], 2),
        ("id,kind,role\nq1,image,answer\nq2,text,question\n", ["id", "kind", "role"], 2),
        (",kind\n0,label\n1,text\n", ["", "kind"], 2),
        ("kind,role\nimage,answer\n\ntext,question\ntext,answer\n", ["kind", "role"], 3),
        ("word\ncat\nlabel\ndog\n", ["word"], 3),
        ("My data,May\n\ntext,source\nHello,web\n", ["text", "source"], 1),
        ("My data,May\nid,text\n1,Hello\n", ["id", "text"], 1),
        ("Some questions of mine\ntext\nHello\n", ["text"], 1),
    ],
)
def test_a_cell_that_says_text_does_not_make_its_row_the_header(tmp_path, content, header, count):
    (tmp_path / "items.csv").write_text(content)
    table = read_table(tmp_path / "items.csv", ["id", "text", "question", "label"])
    assert (table.header, len(table.rows)) == (header, count)


def test_numbers_inside_a_json_cell_stay_as_they_were_written(tmp_path):
    cell = '[1.50, "2", {"n": 12345678901234567890, "ok": true, "é": null}]'
    (tmp_path / "items.jsonl").write_text(f'{{"cell": {cell}}}\n', encoding="utf-8")
    assert read_table(tmp_path / "items.jsonl").rows == [[cell]]


@pytest.mark.parametrize("first_line", ["```jsonl", "// exported in May"])
def test_json_under_a_comment_does_not_pass_for_one_column(tmp_path, first_line):
    (tmp_path / "items.jsonl").write_text(f'{first_line}\n{{"body": "Hello"}}\n')
    with pytest.raises(UserError, match="line 1: this is not valid JSON"):
        read_table(tmp_path / "items.jsonl")


def test_a_written_csv_is_read_back_as_it_was(tmp_path):
    cells = ["  indented", 'a "b", c', "two\nlines", "", "é"]
    write_table(Sheet(["text", "n"], [[cell, n] for n, cell in enumerate(cells)]), tmp_path / "out.csv")
    assert read_table(tmp_path / "out.csv").column("text") == cells
    assert as_csv(Sheet(["a"], [[True], [1], [None], [["x"]], ["=1"]])).split() == [
        *(b"a", b"True", b"1", b'""', b'"[""x""]"', b"'=1")
    ]


def test_the_fence_of_a_block_of_code_is_no_row(tmp_path):
    (tmp_path / "pasted.csv").write_text("```csv\nid,text\n1,One\n2,Two\n```\n")
    assert read_table(tmp_path / "pasted.csv", ["text"]).rows == [["1", "One"], ["2", "Two"]]
