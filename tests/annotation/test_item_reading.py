"""The import commands say how they read a table, and can be told."""

import io
import shlex
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from annotation.datasets.from_table import draft_dataset
from annotation.models import Dataset, Item
from tabular.reading import Unclear, as_flags

CASES = Path(__file__).parent.parent / "cases"


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "items.csv").write_text(text, encoding="utf-8")
        return tmp_path / "items.csv"

    return write


def test_the_reading_is_printed_as_flags_that_give_the_same_import(turnout, table):
    path, out = table("Export\nid;Review;Shop;label\na;Fine;x;1\nb;Poor;y;0\n"), io.StringIO()
    flags = ["--text", "Review", "--context", "shop", "--label", "none"]
    call_command("import_items", "d", path, *flags, stdout=out, stderr=io.StringIO())
    assert "--header 2 --id id --text review --label none --context shop" in out.getvalue()
    reading = turnout("import_items", "d", path, *flags)["reading"]
    assert turnout("import_items", "d", path, *shlex.split(as_flags(reading)))["reading"] == reading


@pytest.mark.parametrize("off", ["none", ""])
def test_every_role_can_be_switched_off(turnout, table, off):
    roles = ["id", "text", "prior", "label", "split", "thread"]
    path = table(",".join(roles) + "\na,b,c,d,e,f\n")
    result = turnout("import_items", "d", path, *(f"--{role}={off}" for role in roles))
    assert {result["reading"][role] for role in roles} == {"none"}
    assert Item.objects.values_list("key", "thread", "truth", "split").get() == ("1", "", "", "")
    assert not Dataset.objects.get().columns.text and not Dataset.objects.get().columns.context


@pytest.mark.parametrize(
    ("content", "columns", "part", "advice"),
    [
        ("id,text\n1,a\n1,b\n", {}, "id", "--number-rows"),
        ("id,text\n1,a\n,b\n", {}, "id", "--number-rows"),
        ("x,y\na,b\n", {"other": "y"}, "text", "give --text, from x"),
        ("text,label\na,b\n", {"text": "label"}, "label", "--label none"),
        ("text,y,label\na,b,0\n", {"other": "y"}, "label", "--label none"),
    ],
)
def test_a_question_names_its_role_and_keeps_flags_to_the_advice(table, content, columns, part, advice):
    with pytest.raises(Unclear, match=advice) as asked:
        draft_dataset([table(content)], columns)
    assert asked.value.part == part and "--" not in asked.value.problem


def test_a_table_without_a_header_has_numbered_columns(turnout, table):
    path = table("".join(f"{n},The lamp came on day {n},{n % 2}\n" for n in range(1, 9)))
    result = turnout("import_items", "d", path, "--text", "column_2", "--label", "column_3")
    assert (result["items"], result["reading"]["header"]) == (8, "none")


def test_a_total_row_is_no_item_unless_the_user_says_so(turnout, table):
    path = table(
        "id,text,stars\n" + "".join(f"r{n},It came on day {n},2\n" for n in range(5)) + "Total,,10\n"
    )
    assert turnout("import_items", "d", path, "--text", "none")["items"] == 5
    kept = turnout("import_items", "e", path, "--text", "none", "--skip-rows", "none")
    assert (kept["items"], kept["reading"]["skip_rows"]) == (6, "none")


@pytest.mark.parametrize(
    ("file", "count"),
    [
        ("merged-cells/items.xlsx", 6),
        ("tsv-bare-quotes/items.tsv", 6),
        *((f"title-as-wide-as-the-table/{name}.xlsx", 40) for name in ("onecol", "twocol", "rightdate")),
        *((f"taken-for-a-corpus/{name}.xlsx", 40) for name in ("answered", "parent", "twosheets")),
    ],
)
def test_files_that_people_bring_are_read_unasked(turnout, file, count):
    assert turnout("import_items", "d", CASES / file)["items"] == count
    if "merged" in file:
        assert all(item.fields["prior"] for item in Item.objects.all())
        assert Item.objects.values("thread").distinct().count() == 2
    if "quotes" in file:
        assert Item.objects.get(key="2").truth == "pos"


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (['["pos"]', "[]", '["neg"]'], ["pos", "", "neg"]),
        (["['pos']", "", "[1.0]"], ["pos", "", "1"]),
        (['["pos"]', '["pos", "neg"]'], None),
        (["[unclear]", '["pos"]'], None),
        (["1.0", "0.0", "1", "nan"], ["1", "0", "1", ""]),
        (["1.0", "1.1", "1.10"], None),
        (["+1", "007", "nan"], None),
    ],
)
def test_known_labels_lose_what_a_program_added(table, cells, labels):
    rows = "".join(f'Text {n},"{cell.replace(chr(34), 2 * chr(34))}"\n' for n, cell in enumerate(cells))
    items = draft_dataset([table("text,label\n" + rows)], {}).items
    assert [item.truth for item in items] == (labels or cells)
    assert [item.fields.get("label", "") for item in items] == cells


def test_a_table_of_tweets_can_be_told_its_columns(turnout, table):
    path = table("Tweets\nnr;body;answers\n1;My train is late;\n2;Why is it always like that?;1\n")
    with pytest.raises(CommandError, match="give --id, from nr, body, answers"):
        turnout("import_tweets", "d", path)
    result = turnout("import_tweets", "d", path, "--id=nr", "--text=body", "--reply-to=answers", "--header=2")
    assert result["items"] == 1
    assert result["reading"].items() >= {"separator": "semicolon", "reply_to": "answers"}.items()


def test_a_table_of_ready_questions_can_be_told_its_columns(turnout, table):
    path = table("thread_id,question,text,replied\nt,Why?,x,1\nt,How?,y,0\n")
    with pytest.raises(CommandError, match="either could be meant: give --text, from question, text"):
        turnout("import_reddit", "d", path)
    flags = ["--text=question", "--answered=replied", "--min-first-tier=0", "--separator=comma"]
    result = turnout("import_reddit", "d", path, *flags)
    assert (result["pairs"], result["reading"]["answered"]) == (1, "replied")
