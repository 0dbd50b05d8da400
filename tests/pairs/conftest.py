import json

import pytest


@pytest.fixture
def lines(tmp_path):
    """Write records as a file of JSON lines."""

    def write(records, name="posts.jsonl", encoding="utf-8"):
        (tmp_path / name).write_text("".join(json.dumps(each) + "\n" for each in records), encoding=encoding)
        return tmp_path / name

    return write
