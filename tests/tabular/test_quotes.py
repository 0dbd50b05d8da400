import csv
import io

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from errors import UserError
from tabular import Reading, read_table

HEADER = ["id", "text", "label"]
SWALLOWING = [
    ["1", "The lamp works", "pos"],
    ["2", '"Best desk ever, he said', "pos"],
    ["3", "The sofa sags", "neg"],
    ["4", "The kettle leaks", "neg"],
    ["5", 'and then it broke"', "neg"],
]


def bare(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def quoted(rows, quoting=csv.QUOTE_MINIMAL):
    out = io.StringIO()
    csv.writer(out, delimiter="\t", quoting=quoting).writerows(rows)
    return out.getvalue()


def with_texts(*texts):
    return [[str(number), text, "pos"] for number, text in enumerate(texts)]


@pytest.fixture
def read(tmp_path):
    def read(content, expected=HEADER):
        (tmp_path / "items.tsv").write_bytes(content.encode())
        return read_table(tmp_path / "items.tsv", expected)

    return read


@pytest.mark.parametrize("expected", [HEADER, ()])
@pytest.mark.parametrize("title", ["", "Spring batch\n\n"])
@pytest.mark.parametrize(
    "rows",
    [
        [*SWALLOWING, ["6", '"Great"', "neg"]],
        [*SWALLOWING, ["6", 'A 5" nail', "neg"]],
        with_texts('"Never closed', "Well, why", "So, how", "Yes, no"),
        with_texts('"Great"', "Plain"),
        with_texts('"Well, why?"', "So, how?"),
        with_texts("  indented", ' "Soon" is when?'),
        [["1", '"Opens', 'closes"']],
    ],
)
def test_a_tsv_without_quoting_comes_out_as_typed(read, rows, title, expected):
    assert read(title + bare([HEADER, *rows]), expected).rows == rows


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("text", ["a\tb", "a\nb", "a\n\nb", "if a:\n\tb", 'He said "hi"', '"Great"', " a"])
def test_a_tsv_with_quoting_comes_out_as_meant(read, text, quoting):
    rows = with_texts("Plain", text)
    assert read(quoted([HEADER, *rows], quoting)).rows == rows


def test_excel_quotes_every_cell_with_a_comma(read):
    table = read(bare([HEADER, *with_texts('"a, b"', "Plain", '"c, d"', '"e, f"')]))
    assert table.column("text") == ["a, b", "Plain", "c, d", "e, f"]
    assert table.reading.quotes == "wrap"


@pytest.mark.parametrize(
    ("rows", "row"),
    [
        (SWALLOWING, 3),
        ([*SWALLOWING, ["6", "A short row"]], 3),
        ([*SWALLOWING[:2], ["3", "A short row"], SWALLOWING[4]], 3),
        ([["2", '"A short row'], *SWALLOWING[2:], ["6", 'A 5" nail', "neg"]], 2),
        (with_texts('"One"', '"Two"'), 2),
        (with_texts('"He said ""hi"""', 'A 5" nail'), 2),
    ],
)
def test_a_tsv_that_reads_both_ways_is_refused(read, rows, row):
    with pytest.raises(UserError, match=f"items.tsv, row {row}: .*quote.*--quotes wrap.*--quotes text"):
        read(bare([HEADER, *rows]))


@pytest.mark.parametrize(("quotes", "count"), [("text", 5), ("wrap", 2)])
def test_the_user_settles_it(tmp_path, quotes, count):
    (tmp_path / "items.tsv").write_text(bare([HEADER, *SWALLOWING]))
    assert len(read_table(tmp_path / "items.tsv", HEADER, Reading(quotes=quotes)).rows) == count


def test_quoted_headings_settle_it(read):
    assert len(read(bare([[f'"{name}"' for name in HEADER], *SWALLOWING])).rows) == 2


def test_a_quoted_tsv_that_is_cut_off_is_refused(read):
    with pytest.raises(UserError, match="row 3: a cell opens with a quote"):
        read('id\ttext\tlabel\n1\t"a\nb"\tpos\n2\t"cut')


def test_mqm_comes_out_as_typed(real_data):
    path = real_data / "systems" / "mqm_ted_ende.tsv"
    lines = path.read_text(encoding="utf-8").rstrip("\n").split("\n")
    assert read_table(path).rows == [line.split("\t") for line in lines[1:]]


def tables(*pieces):
    cells = st.lists(st.sampled_from(["a", "é", " ", ",", '"', '"', *pieces]), max_size=4).map("".join)
    pairs = st.lists(st.tuples(cells, cells), max_size=6)
    return pairs.map(lambda found: [[str(number), *pair] for number, pair in enumerate(found)])


def same_or_refused(read, content, rows):
    try:
        assert read(content).rows == rows
    except UserError as error:
        assert "--quotes" in str(error)


many = settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])


@many
@given(tables())
def test_any_table_without_quoting_comes_back_or_is_refused(read, rows):
    # A cell such as "a""" or "a, b" is, byte for byte, what a writer that quotes makes of another cell.
    inner = [cell[1:-1] for row in rows for cell in row if cell[:1] == cell[-1:] == '"']
    assume(not any('""' in cell or "," in cell for cell in inner))
    same_or_refused(read, bare([HEADER, *rows]), rows)


@many
@given(tables("\t", "\n"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_any_table_with_quoting_comes_back_or_is_refused(read, rows, quoting):
    same_or_refused(read, quoted([HEADER, *rows], quoting), rows)
