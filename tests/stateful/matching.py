"""Matching the known labels, which may happen at any time."""

from hypothesis import strategies as st
from hypothesis.stateful import rule

from annotation.models import Item
from reports.figures.matches import Label
from tests.stateful.base import Install, ways


class Matching(Install):
    @rule(option=st.sampled_from(["IQ", "RQ", ""]), way=ways)
    def match_the_known_label(self, option, way):
        """Every item's known label is RQ. The pages and the votes stay, and the gold follows."""

        def held():
            pages = list(study.pages.order_by("id").values_list("id", "item_ids"))
            return pages, list(study.votes.order_by("id").values_list("id", "answers", "status"))

        study, tab = self.study, self.tab("match/", way)
        before, match = held(), study.task.by_key["label"].match
        [field] = [name for name in tab.find("Save")[0].fields if name == Label("RQ", None).field]
        saved = "Saved." in self.press(tab, way, "Save", **{field: f"={option}"}).text
        now = self.study.task.by_key["label"].match
        assert now == ({"RQ": option} if saved else match)
        assert held() == before
        right = now.get("RQ", "RQ")
        for gold in Item.objects.filter(key__startswith="gold-"):
            assert gold.references == ({"label": right} if right else {})

    @rule(choice=st.sampled_from([["--wrong", "Sorry"], ["Sorry=IQ"], ["--undo", "Sorry"]]))
    def say_what_a_refusal_counts_as(self, choice):
        """A model refuses an item. Its refusal is wrong, an option or unmatched, and never two of those."""
        item = self.study.dataset.items.get(id=self.study.work_pages.earliest("id").item_ids[0])
        (file := self.folder / "gpt.csv").write_text(f"id,label\n{item.key},Sorry\n")
        flags = "--question", "label"
        assert self.command(
            "import_predictions", "study", file, *flags, "--match", "Sorry=Sorry", "--replace"
        )
        now = self.command("match", "study", *choice, *flags)
        assert (now["wrong"] == ["Sorry"], "Sorry" in now["unmatched"] or "Sorry" in now["match"]) == (
            "--wrong" in choice,
            "--wrong" not in choice,
        )
        self.command("match", "study", "--undo", "Sorry", *flags)
