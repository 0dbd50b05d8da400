from collections import Counter

import pytest

from annotation.datasets.drafts import ItemDraft
from annotation.datasets.from_table import read_items
from annotation.models import Item
from errors import UserError


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "items.csv").write_text(text, encoding="utf-8")
        return tmp_path / "items.csv"

    return write


def test_columns_become_an_item(table):
    items, notes = read_items(table("ID,Prior,Question,Label,Split\n007,Rain,AT&amp;T? ,NA,Train\n"))
    assert items == [ItemDraft("007", "007", [["Before it", "Rain"]], "AT&amp;T?", "NA", "train")]
    assert notes == []


def test_rows_without_ids_are_numbered_and_empty_texts_are_counted(table):
    items, notes = read_items(table("My title\ntext,label\nWhy?,a\n,b\nWhy?,c\n"))
    assert [item.key for item in items] == ["1", "3"]
    assert "Rows left out (no text): 1." in notes


def test_replies_to_one_text_share_a_thread(table):
    items, _ = read_items(table("prior,text\nRain,a\nSun,b\nRain,c\n,d\n"))
    assert [item.thread for item in items] == ["1", "2", "1", ""]


def test_an_exact_repeat_counts_once(table):
    assert len(read_items(table("id,text\n1,a\n1,a\n"))[0]) == 1


def test_unread_columns_and_near_twin_labels_are_pointed_out(table):
    _, notes = read_items(table("text,label,gold\na,RQ,x\nb,rq,y\n"))
    assert "not read: gold" in notes[0]
    assert "only in case" in notes[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,body\n1,a\n", "no column named question or text; its columns are id, body"),
        ("question,text\na,b\n", "either could be meant"),
        ("id,text\n", "no rows"),
        ("id,text\n1,a\n1,b\n", "row 3: the id 1 already belongs"),
        ("id,text\n1,a\n,b\n", "row 3: the id is empty"),
        ("text,split\na," + "x" * 21, "row 2: the split is longer"),
    ],
)
def test_mistakes_are_named(table, content, message):
    with pytest.raises(UserError, match=message):
        read_items(table(content))


def test_a_nul_is_dropped_with_one_warning(turnout, table):
    result = turnout("import_items", "nul", table('{"id": 1234567890123456789, "text": "why\\u0000?"}'))
    assert Item.objects.values_list("key", "text").get() == ("1234567890123456789", "why?")
    assert (result["items"], len(result["notes"])) == (1, 1)


def test_the_second_papers_table(turnout, real_data):
    assert turnout("import_items", "rq", real_data / "rhetorical/zhuang_riloff.csv")["items"] == 3997
    assert Counter(Item.objects.values_list("split", flat=True)) == {"train": 3200, "dev": 797}


def test_a_table_with_headings_of_its_own(turnout, real_data):
    columns = ["--text", "processed_question_locution", "--label", "Question Type", "--number-rows"]
    assert turnout("import_items", "qt", real_data / "rhetorical/qt30.csv", *columns)["items"] == 2867
    assert Item.objects.values("truth").distinct().count() == 3
