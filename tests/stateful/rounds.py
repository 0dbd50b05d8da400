"""Beginning, undoing and pooling rounds, and editing the instructions."""

import tomllib
from collections import defaultdict

import tomli_w
from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule

from annotation.studies.draws import voted_items
from annotation.studies.references import asked_items
from annotation.studies.scopes import final_scope, of_round, pools
from crowds.models import Hit
from tests.stateful.base import Install, labels, picks, ways

draws = st.sampled_from(["fresh", "fresh", "same", "disputed", "all", "chosen&only=unanswered"])
EXTRA = "Neither"


class Rounds(Install):
    @rule(draw=draws, quota=st.integers(1, 3), overlap=st.sampled_from([100, 50]), way=ways)
    def begin_a_round(self, draw, quota, overlap, way):
        model, answered = self.model, set(self.study.all_votes.values_list("item_id", flat=True))
        tab = self.tab(f"rounds/next/?draw={draw}", way)
        result = self.press(tab, way, "Begin round", items=2, votes_per_item=quota, overlap=overlap)
        if result and f"Round {model.round + 1} is open, with" in result.text:
            assert tab.seen.round == model.round and model.state not in ("draft", "archived")
            assert draw != "fresh" or answered.isdisjoint(asked_items(self.study))
            self.note_the_next_round("open", quota)

    @rule(flags=st.sampled_from([[], ["--same"], ["--all"], ["--items", 1, "--paused"]]))
    def begin_a_round_with_other_options(self, flags):
        """An option is added, or is taken away again, which leaves the earlier votes behind."""
        settings, file = tomllib.loads(self.command("study_file", "study")["toml"]), self.folder / "next.toml"
        question, model = settings["questions"][0], self.model
        kept = [option for option in question["options"] if option != EXTRA]
        question["options"] = [*kept, EXTRA] if kept == question["options"] else kept
        file.write_text(tomli_w.dumps(settings))
        model.synced = False
        if begun := self.command("next_round", "study", "--file", file, *flags):
            assert begun["round"] == model.round + 1 and model.state not in ("draft", "archived")
            self.note_the_next_round("paused" if "--paused" in flags else "open", model.quota)

    def note_the_next_round(self, state, quota):
        model = self.model
        model.earlier_quotas[model.round] = model.quota
        model.round, model.state, model.quota = model.round + 1, state, quota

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

    @invariant()
    def an_earlier_round_keeps_its_quota(self):
        study, earlier = self.study, range(1, self.model.round)
        assert all(of_round(study, n).votes_per_item == self.model.earlier_quotas[n] for n in earlier)

    @invariant()
    def no_hit_is_made_for_a_round_whose_cost_was_not_confirmed(self):
        assert set(Hit.objects.values_list("page__round", flat=True)) <= self.model.rounds_on_hits

    @invariant()
    def an_items_final_votes_are_those_of_its_last_round_that_counts(self):
        study = self.study
        counting = study.rounds.filter(in_final_labels=True).values_list("number", flat=True)
        if not (options := {n: set(of_round(study, n).task.by_key["label"].labels()) for n in counting}):
            return
        by_item = defaultdict(lambda: defaultdict(set))
        for vote in study.all_votes.filter(status="counted", round__in=options):
            if options[vote.round] <= options[max(options)]:
                by_item[vote.item_id][vote.round].add(vote.id)
        final = final_scope(study, "label")[0].votes.filter(status="counted").values_list("id", flat=True)
        assert set(final) == set().union(*(by_round[max(by_round)] for by_round in by_item.values()))
