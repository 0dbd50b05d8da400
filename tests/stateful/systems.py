"""Changing how the systems are ranked, which may happen at any time."""

from collections import Counter, defaultdict

from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule

from agreement.stopping import FIRST_VOTES
from annotation.studies.scopes import within
from reports.summaries import stored
from tests.stateful.base import Install, ways


def name_the_systems(study):
    """Give the items a hidden column `system`."""
    study.dataset.columns_json["names"].append("system")
    study.dataset.save()
    for number, item in enumerate(study.dataset.items.order_by("id")):
        item.fields["system"] = ["Ash", "Elm"][number % 2]
        item.save()


class Ranking(Install):
    @rule(good=st.sampled_from(["high", "low", ""]), way=ways)
    def change_the_ranking(self, good, way):
        def held():
            study = self.study
            pages = list(study.pages.order_by("id").values_list("id", "item_ids", "free_seats"))
            return pages, list(study.all_votes.order_by("id").values_list("id", "answers", "status"))

        before, tab = held(), self.tab("systems/", way)
        lower = ["label"] if good == "low" else None
        led_to = self.press(tab, way, "Save" if good else "Stop ranking", lower_is_better=lower)
        if led_to and "Saved." in led_to.text:
            self.model.ranked = good
        assert "old" in way or self.model.ranked == good
        assert held() == before

    @invariant()
    def the_ranking_rests_on_just_the_counted_votes(self):
        """Its settings are also as they were last saved, whatever rounds have begun or been undone since."""
        study = self.study
        assert bool(study.task.systems) == bool(self.model.ranked)
        if not self.model.ranked:
            return
        report, _ = stored(study, "report", exact=True)
        view, by_item = within(study, report["shown_rounds"]), defaultdict(list)
        votes = view.votes.filter(status="counted").order_by("id")
        for item, system, answers in votes.values_list("item_id", "item__fields__system", "answers"):
            by_item[item].append((system, answers["label"]))
        used = [
            vote for each in by_item.values() for vote in each[: FIRST_VOTES if view.stop_early else None]
        ]
        ranking = report["questions"]["label"].get("ranking", {"systems": []})
        if len(set(view.task.by_key["label"].labels()) - {"I"}) == 2:
            assert {each["name"]: each["votes"] for each in ranking["systems"]} == Counter(s for s, _ in used)
        assert not ranking["systems"] or ranking["lower_is_better"] == (self.model.ranked == "low")
