import csv
import json

import pytest

from tests.reports.matching import NLI, VOTED


@pytest.fixture
def make(turnout, tmp_path, bring):
    """Makes the study `s` on items with these known labels, and has two workers give these votes."""

    def run(labels=NLI, voted=VOTED, options=("Yes", "No"), column="label", top="", own=""):
        with (tmp_path / "items.csv").open("w") as file:
            rows = [(f"i{n}", f"Text {n}", label) for n, label in enumerate(labels)]
            csv.writer(file).writerows([("id", "text", column), *rows])
        turnout("import_items", "d", tmp_path / "items.csv")
        (tmp_path / "s.toml").write_text(
            f'title = "T"\n{top}\n[[questions]]\nkey = "label"\ntype = "choice"\nprompt = "So?"\n'
            f'options = {json.dumps(options)}\nreference = "{column}"\n{own}'
        )
        made = turnout("create_study", "s", "--dataset", "d", "--file", tmp_path / "s.toml")
        if votes := "".join(f"i{n},{who},{label}\n" for n, label in enumerate(voted) for who in "ab"):
            bring("s", f"item,worker,label\n{votes}")
        return made

    return run
