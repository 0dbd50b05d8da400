"""Releasing the study, which may happen at any time."""

import polars as pl
from hypothesis import strategies as st
from hypothesis.stateful import rule

from annotation.studies.scopes import final_scopes
from tests.stateful.base import Install


class Releasing(Install):
    @rule(text=st.sampled_from(["--with-text", "--ids-only"]))
    def release(self, text):
        """It has every counted vote of the final rounds once, and names no worker."""
        study, folder = self.study, self.folder / "release"
        rounds = {number for view, _ in final_scopes(study) for number in view.round_numbers}
        counted = study.all_votes.filter(round__in=rounds, status="counted")
        if not counted.exists():
            return
        assert self.command("release", "study", "--out", folder, text)
        votes = pl.read_parquet(folder / "data").explode("votes").unnest("votes", separator=".")
        released = votes.filter(~pl.col("votes.expert")).select("item", "votes.round").rows()
        assert sorted(released) == sorted(counted.values_list("item__key", "round"))
        card = (folder / "README.md").read_text()
        for pseudonym in study.workers.values_list("pseudonym", flat=True):
            assert pseudonym not in card and pseudonym not in votes["votes.worker"]
