import gzip
import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from errors import UserError
from tabular import read_table, read_tables
from tabular.files import gather, open_bytes
from tabular.votes import read_votes


def pack(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_folders_and_archives_give_each_file_once_without_litter(tmp_path):
    pack(tmp_path / "more.zip", {"x/a.csv": "a", "__MACOSX/x/._a.csv": "", "README.txt": ""})
    for name in ("b.csv", ".DS_Store", "~$b.xlsx"):
        (tmp_path / name).write_text("b")
    with gather([tmp_path / "b.csv", tmp_path]) as files:
        assert [(path.name, path.read_text()) for path in files] == [("a.csv", "a"), ("b.csv", "b")]
    assert not files[0].exists()


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_FILES", "more than 1 files"), ("MAX_UNPACKED_BYTES", "unpacks to more")]
)
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(f"tabular.files.{limit}", 1)
    with pytest.raises(UserError, match=message):
        read_table(pack(tmp_path / "a.zip", {"a": "a", "b": "b"}))


def test_a_cut_off_file_names_the_place(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(bytes(range(256)) * 9)[:100])
    with pytest.raises(UserError, match="near byte 100 of 100"), open_bytes(tmp_path / "a.gz") as (stream, _):
        stream.read()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], derandomize=True, deadline=None)
@given(st.integers(0, 120), st.binary(min_size=1, max_size=4))
def test_a_damaged_archive_gives_a_table_or_a_named_error(tmp_path, cut, noise):
    path = pack(tmp_path / "a.zip", {"a.csv": "id,text\n1,Why?\n"})
    content = path.read_bytes()
    path.write_bytes(content[:cut] + noise + content[cut + len(noise) :])
    try:
        table = read_table(path)
    except UserError:
        return
    assert all(len(row) == len(table.header) for row in table.rows)


def test_joined_tables_name_the_file_of_a_mistake(tmp_path):
    path = pack(tmp_path / "a.zip", {"a.csv": "id,text\n1,a\n", "b.csv": "Text;ID\n\nb;1.2E+18\n"})
    table = read_tables([path])
    assert table.column("text") == ["a", "b"]
    with pytest.raises(UserError, match=r"b\.csv, row 3"):
        table.ids("id")
    with pytest.raises(UserError, match=r"differ in their columns \(label, text\)"):
        read_tables([pack(path, {"a.csv": "id,text\n1,a\n", "b.csv": "id,label\n2,b\n"})])


def test_windows_1252_is_read_with_a_note_that_shows_the_guess(tmp_path):
    (tmp_path / "a.csv").write_bytes("id,text\r\n1,“Müller’s café” for €5…?\r\n".encode("cp1252"))
    table = read_table(tmp_path / "a.csv")
    assert table.column("text") == ["“Müller’s café” for €5…?"]
    assert "cp1252, giving '“Müller'" in table.notes[0]


POSTS = {
    "a Reddit dump, which import_reddit": {"id": "a", "link_id": "t3_b", "body": "Why?"},
    "Reddit's API, which import_reddit": [{"kind": "Listing", "data": {}}],
    "v1.1 tweets, which import_tweets": {"id": 1, "id_str": "1", "text": "Why?", "user": {}},
    "v2 tweets, which import_tweets": {"data": [{"id": "1", "text": "Why?"}]},
    "Bluesky posts, which import_tweets": {"thread": {"post": {"uri": "at://a"}}},
}


@pytest.mark.parametrize("message", POSTS)
@pytest.mark.parametrize("read", [read_votes, lambda path: read_table(path, ["id", "text", "thread"])])
def test_posts_are_sent_to_the_command_that_reads_them(tmp_path, read, message):
    (tmp_path / "a").write_bytes(gzip.compress(json.dumps(POSTS[message]).encode()))
    with pytest.raises(UserError, match=message):
        read(tmp_path / "a")


def test_posts_are_a_table_to_a_caller_that_names_their_column(tmp_path):
    (tmp_path / "a").write_text('{"id": "a", "link_id": "t3_b", "body": "Why?"}')
    assert read_table(tmp_path / "a", ["id", "body"]).column("body") == ["Why?"]
