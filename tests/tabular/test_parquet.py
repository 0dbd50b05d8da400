"""Parquet in and out, and folders in the Hugging Face layout."""

import json
import shutil
from datetime import datetime

import polars as pl
import pytest

from annotation.datasets.from_table import import_items
from errors import UserError
from pairs.formats import importer_for
from tabular import limits, loading, read_table, read_tables
from tabular.votes.reading import read_votes
from tabular.writing import Sheet, write_table

CLASSES = {"_type": "ClassLabel", "names": ["neg", "pos"]}


@pytest.fixture
def save(tmp_path):
    def write(columns, name="t.parquet", **features):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        metadata = {"huggingface": json.dumps({"info": {"features": features}})} if features else None
        pl.DataFrame(columns).write_parquet(path, metadata=metadata)
        return path

    return write


def test_cells_are_the_text_that_json_gives(save, tmp_path):
    records = [
        {"Id": 2**62 + 1, "text": "é\0", "n": 2.0, "ok": True, "tags": ["a"], "meta": {"x": [1.5]}},
        {"Id": 2, "text": None, "n": float("nan"), "ok": None, "tags": [], "meta": None},
    ]
    (tmp_path / "t.json").write_text(json.dumps(records))
    table, expected = read_table(save(records, "t[1].parquet")), read_table(tmp_path / "t.json")
    assert (table.header, table.rows) == (expected.header, expected.rows)


def test_types_that_json_lacks_are_read_as_they_print(save):
    columns = {
        "^small.*$": pl.Series([0.1], dtype=pl.Float32),
        "at": [datetime(2021, 4, 26, 14, 30)],
        "kind": pl.Series(["a"], dtype=pl.Categorical),
        "pair": pl.Series([[1, 2]], dtype=pl.Array(pl.Int8, 2)),
    }
    assert read_table(save(columns)).rows == [["0.1", "2021-04-26 14:30:00", "a", "[1, 2]"]]


def test_binary_columns_are_left_out_with_a_note(save):
    table = read_table(save({"text": ["a"], "image": [{"bytes": b"\xff", "path": "a.png"}], "raw": [b"x"]}))
    assert table.header == ["text"] and "image, raw" in table.notes[0]
    with pytest.raises(UserError, match="only binary"):
        read_table(save({"raw": [b"x"]}))


def test_a_file_past_a_limit_is_refused_before_it_is_read(save, monkeypatch):
    monkeypatch.setattr(pl, "scan_parquet", None)
    monkeypatch.setattr(loading, "MAX_BYTES", 10**6)
    with pytest.raises(UserError, match="unpacks to more than 1 MB"):
        read_table(save({"text": [f"{n}{'a' * 1000}" for n in range(2000)]}))
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    with pytest.raises(UserError, match="more than 10 rows"):
        read_table(save({"n": range(11)}))
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    with pytest.raises(UserError, match="more than 100 cells"):
        read_table(save({"n": [list(range(101))]}))


@pytest.mark.parametrize("cell", ["a" * 10_000, ["a" * 10_000], {"a" * 10_000: 1}], ids=type)
def test_a_text_that_is_stored_once_counts_each_time_it_is_used(save, monkeypatch, cell):
    monkeypatch.setattr(loading, "MAX_BYTES", 10**6)
    with pytest.raises(UserError, match="unpacks to more than 1 MB"):
        read_table(save({"text": [cell] * 200}))


def test_a_file_that_is_cut_off_is_refused(save):
    path = save({"text": ["a", "b"]})
    whole = path.read_bytes()
    for content in (whole[:-1], whole[:20], whole[:5], whole[:20] + whole[-8:], whole[:5] + whole[40:]):
        path.write_bytes(content)
        with pytest.raises(UserError, match="cut off or damaged"):
            read_table(path)


@pytest.mark.parametrize(
    "listed", [{"_type": "Sequence", "feature": CLASSES}, {"_type": "List", "feature": CLASSES}, [CLASSES]]
)
def test_class_names_replace_their_numbers(save, listed):
    path = save({"label": [1, -1, None], "tags": [[0, 1], [], [1]]}, label=CLASSES, tags=listed)
    assert read_table(path).rows == [["pos", '["neg", "pos"]'], ["", "[]"], ["", '["pos"]']]
    with pytest.raises(UserError, match="label is 2, but only 2 classes are named"):
        read_table(save({"label": [2]}, label=CLASSES))


@pytest.mark.django_db
@pytest.mark.parametrize("zipped", [False, True])
def test_a_hugging_face_folder_is_one_dataset_with_splits(save, tmp_path, zipped):
    for n in (0, 1):
        save({"text": [f"t{n}"], "label": [n]}, f"set/data/train-0000{n}-of-00002.parquet", label=CLASSES)
    folder = tmp_path / "set"
    (folder / "test.jsonl").write_text('{"text": "t2", "label": 1}\n{"text": "t3", "label": -1}\n')
    for name in ("README.md", ".gitattributes", "dataset_infos.json", "set.py", "logo.png", "CITATION.cff"):
        (folder / name).write_bytes(b"\x89PNG")
    path = shutil.make_archive(folder, "zip", folder) if zipped else folder
    assert importer_for([path]) == "import_items"
    items = import_items("d", path).items.all()
    assert {item.fields["text"]: (item.split, item.truth) for item in items} == {
        "t0": ("train", "neg"),
        "t1": ("train", "pos"),
        "t2": ("test", "pos"),
        "t3": ("test", ""),
    }


@pytest.mark.parametrize(
    ("names", "splits"),
    [
        (["dev/0", "train/0"], ["dev", "train"]),
        (["dev/extra", "dev/train"], ["", ""]),
        (["dev/test", "dev/train"], ["test", "train"]),
        (["my_test1", "my_train"], ["test", "train"]),
        (["data/test_hard-00000-of-00001-9a8b"], ["test_hard"]),
        (["train-00000-of-00001"], ["train"]),
        (["test"], [""]),
        (["contest", "train"], ["", ""]),
        (["train_test", "dev"], ["", ""]),
    ],
)
def test_splits_come_from_names_that_leave_no_doubt(save, names, splits):
    table = read_tables([save({"text": ["a"]}, f"{name}.parquet") for name in names], splits=True)
    assert table.column(table.find("split")) == splits


def test_a_split_column_wins_and_votes_get_none(save, tmp_path):
    paths = [save({"text": ["a"], "Split": ["x"]}, f"{name}.parquet") for name in ("train", "test")]
    assert read_tables(paths, splits=True).rows == [["a", "x"]] * 2
    votes = save({"item": [1, 2], "ann": ["a", "b"], "bo": ["a", "a"]}, "train-00000-of-00001.parquet")
    assert set(read_votes(votes).votes["worker"]) == {"ann", "bo"}


def test_lists_stay_lists_and_numbers_numbers(tmp_path):
    columns = {
        "id": ["007", "=1"],
        "count": [1, None],
        "mean": [1, 2.5],
        "ok": [True, False],
        "order": [[["a", "b"], ["c"]], []],
        "none": [None, None],
    }
    changed = {"mixed": [1, ["a"]], "huge": [2**70, 1]}
    sheet = Sheet([*columns, *changed], list(zip(*(columns | changed).values(), strict=True)))
    write_table(sheet, path := tmp_path / "out.parquet")
    frame = pl.read_parquet(path)
    assert frame.to_dict(as_series=False) == columns | {"mixed": ["1", '["a"]'], "huge": [str(2**70), "1"]}
    assert (frame.schema["count"], frame.schema["none"]) == (pl.Int64, pl.String)
    write_table(Sheet(["a"], []), path)
    assert read_table(path).header == ["a"]
