"""Rulings, which may be made, undone and passed on to workers at any time."""

from hypothesis import strategies as st
from hypothesis.stateful import rule

from annotation.studies.references import asked_items
from tests.stateful.base import Install, labels, pick, picks, ways

BUTTONS = [
    "Rule",
    "Rule",
    "Take",
    "No final answer",
    "Undo",
    "Make it a practice",
    "Add it to the instructions",
]


class Adjudicating(Install):
    @rule(number=picks, words=st.sampled_from(BUTTONS), label=labels, way=ways)
    def adjudicate(self, number, words, label, way):
        """No vote changes, and workers get no answer to an item of the latest round."""

        def votes():
            return list(study.all_votes.order_by("id").values_list("id", "answers", "status"))

        study = self.study
        counted = study.votes.filter(status="counted").values_list("item_id", flat=True)
        if not (item := pick(sorted(set(counted)), number % 2)):
            return
        page = f"adjudicate/{item}/?question=label"
        if not study.rounds.get(number=study.round).in_final_labels:
            return
        before, tab = votes(), self.tab(page, way)
        result = tab.find(words) and tab.press(words, q1=label)
        if result and "twice" in way:
            changes = self.study.ruling_changes
            tab.press(words, q1=label)
            assert self.study.ruling_changes == changes
        assert votes() == before
        assert not result or result.reply.status_code in (200, 409, 422)
        if words == "Rule" and "old" not in way:
            assert study.rulings.get(item=item, question="label").answer == label
        assert not study.lessons.filter(item__in=asked_items(study)).exclude(round=None).exists()
