"""Importing systems' outputs, and planning their study, beside the study that is under way."""

from hypothesis import strategies as st
from hypothesis.stateful import rule

from tests.stateful.base import Install
from tests.support.outputs import rows_of, write_csv


class Outputs(Install):
    @rule(to=st.sampled_from(["rate", "compare", "rank", "mark"]))
    def import_outputs(self, to):
        """A second time, it finds the same dataset."""
        file = write_csv(self.folder / "outputs.csv", rows_of(systems=3, prompts=2))
        imported = self.command("import_outputs", f"to-{to}", file, "--to", to)
        planned = self.command("create_study", "outputs", "--dataset", f"to-{to}", "--check")
        assert planned["plan"]["planned"]["items"] == imported["items"] == (2 if to == "rank" else 6)
