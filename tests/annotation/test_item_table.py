from collections import Counter

import pytest
from django.core.management import CommandError

from annotation.datasets.from_table import draft_dataset
from annotation.models import Item
from errors import UserError


def read_items(path):
    draft = draft_dataset([path], {})
    return draft.items, draft.notes


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "items.csv").write_text(text, encoding="utf-8")
        return tmp_path / "items.csv"

    return write


def test_columns_become_an_item(table):
    items, notes = read_items(table("ID,Prior,Question,Label,Split\n007,Rain,AT&amp;T? ,NA,Train\n"))
    fields = {"id": "007", "prior": "Rain", "question": "AT&amp;T? ", "label": "NA", "split": "Train"}
    assert [item[:5] for item in items] == [("007", fields, "007", "NA", "train")]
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


def test_near_twin_labels_are_pointed_out(table):
    assert "only in case" in read_items(table("text,label\na,RQ\nb,rq\n"))[1][0]


def test_every_column_is_kept_exactly_and_none_need_be_the_text(table):
    draft = draft_dataset([table('Question,Text,Title,title,,Code\na,b,c,d,e,"  x\n    y"\n')], {})
    assert draft.columns.names == ["question", "text", "title", "title_4", "column_5", "code"]
    assert list(draft.items[0].fields.values()) == [*"abcde", "  x\n    y"] and not draft.columns.text


def test_a_column_that_differs_among_the_rows_of_one_id_is_not_passed_off_as_the_items(table):
    draft = draft_dataset([table("id,text,rater,topic\n1,a,ann,x\n1,a,bob,x\n")], {})
    assert [item.fields for item in draft.items] == [{"id": "1", "text": "a", "topic": "x"}]
    assert "rater" not in draft.columns.names and "differ among the rows of one id: rater" in draft.notes[-1]


def test_a_changed_column_is_other_data_though_it_has_no_role(turnout, table):
    turnout("import_items", "one", table("text,system\na,x\n"))
    turnout("import_items", "one", table("text,system\na,x\n"))
    with pytest.raises(CommandError, match="already holds other data"):
        turnout("import_items", "one", table("text,system\na,y\n"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,body\n1,a\n1,b\n", "row 3: the id 1 already belongs"),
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
    assert Item.objects.values_list("key", "fields__text").get() == ("1234567890123456789", "why?")
    assert (result["items"], len(result["notes"])) == (1, 1)


def test_the_second_papers_table(turnout, real_data):
    assert turnout("import_items", "rq", real_data / "rhetorical/zhuang_riloff.csv")["items"] == 3997
    assert Counter(Item.objects.values_list("split", flat=True)) == {"train": 3200, "dev": 797}


def test_a_table_with_headings_of_its_own(turnout, real_data):
    columns = ["--text", "processed_question_locution", "--label", "Question Type", "--number-rows"]
    assert turnout("import_items", "qt", real_data / "rhetorical/qt30.csv", *columns)["items"] == 2867
    assert Item.objects.values("truth").distinct().count() == 3
