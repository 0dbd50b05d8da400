"""Matching the known labels, which may happen at any time."""

from hypothesis import strategies as st
from hypothesis.stateful import rule

from annotation.models import Item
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
        [field] = [name for name in tab.find("Save")[0].fields if name.startswith("label-")]
        saved = "Saved." in self.press(tab, way, "Save", **{field: f"={option}"}).text
        now = self.study.task.by_key["label"].match
        assert now == ({"RQ": option} if saved else match)
        assert held() == before
        right = now.get("RQ", "RQ")
        for gold in Item.objects.filter(key__startswith="gold-"):
            assert gold.references == ({"label": right} if right else {})
