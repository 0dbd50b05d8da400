"""Beginning, undoing and pooling rounds, and editing the instructions."""

from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule

from annotation.studies.draws import voted_items
from annotation.studies.references import asked_items
from annotation.studies.scopes import pools
from tests.stateful.base import Install, labels, picks, ways

draws = st.sampled_from(["fresh", "fresh", "same", "disputed", "all"])


class Rounds(Install):
    @rule(draw=draws, quota=st.integers(1, 3), overlap=st.sampled_from([100, 50]), way=ways)
    def begin_a_round(self, draw, quota, overlap, way):
        model, answered = self.model, set(self.study.all_votes.values_list("item_id", flat=True))
        tab = self.tab(f"rounds/next/?draw={draw}", way)
        result = self.press(tab, way, "Begin round", items=2, votes_per_item=quota, overlap=overlap)
        if result and f"Round {model.round + 1} is open, with" in result.text:
            assert tab.seen.round == model.round and model.state not in ("draft", "archived")
            assert draw != "fresh" or answered.isdisjoint(asked_items(self.study))
            # A field that an old tab sends as it found it is no edit.
            quota = model.quota if quota == tab.seen.quota else quota
            model.earlier_quotas[model.round] = model.quota
            model.round, model.state, model.quota = model.round + 1, "open", quota

    @rule(draw=draws, crowd=st.sampled_from(["mturk", "prolific"]), label=labels)
    def begin_a_round_while_work_is_in_hand(self, draw, crowd, label):
        """Several steps in one, since few random orders would have work arrive late."""
        self.arrive()
        self.work_on_hits(0, 0, label, hold=True)
        self.begin_a_round(draw, 2, 100, "fresh")
        self.send_an_old_page(0, label)
        self.let_go_of_a_hit(-1, label)
        self.publish(crowd, "fresh", then_sync=True)

    @rule(way=ways)
    def undo_the_round(self, way):
        model, result = self.model, self.press(self.tab("rounds/", way), way, "Undo round")
        if result and f"Round {model.round} is gone" in result.text:
            model.round -= 1
            model.quota = model.earlier_quotas[model.round]
            model.state = "archived" if model.state == "archived" else "closed"

    @rule(button=st.sampled_from(["Pool", "Pool", "Unpool", "Leave out", "Count"]), number=picks, way=ways)
    def say_which_rounds_go_together(self, button, number, way):
        ticked = [number % self.model.round + 1, self.model.round]
        self.press(self.tab("rounds/", way), way, button, rounds=ticked)

    @rule(way=ways)
    def grow_to_the_whole_dataset(self, way):
        self.press(self.tab("", way), way, "Grow to")

    @rule(text=st.sampled_from(["Read it all.", "Read it twice."]), way=ways)
    def edit_the_instructions(self, text, way):
        cast = list(self.study.all_votes.values_list("id", "instructions_version"))
        result = self.press(self.tab("rounds/", way), way, "Save the instructions", instructions=text)
        assert "Saved as" not in result.text or self.study.instructions == text
        assert list(self.study.all_votes.values_list("id", "instructions_version")) == cast

    @invariant()
    def no_item_of_a_pool_is_in_the_latest_round_again(self):
        study = self.study
        assert asked_items(study).isdisjoint(voted_items(study, pools(study)[-1][:-1]))
