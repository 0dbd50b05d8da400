"""Every action of researchers, workers and both crowds, in any order, against a plain model.

TURNOUT_TEST_RUNS sets how many studies are played, and TURNOUT_TEST_SEED which. A new action is a rule in
one of the mixins.
"""

import os
import sys

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, run_state_machine_as_test
from msgspec.structs import replace

from annotation.media.folders import folder_of, new_folder_name, write_file
from annotation.models import Study
from annotation.questions.shown import Shown
from annotation.studies.design import design_of
from annotation.studies.editing import redesign
from tests.stateful.adjudicating import Adjudicating
from tests.stateful.base import ITEMS, REWARD, Model
from tests.stateful.crowds import Crowds
from tests.stateful.invariants import Invariants
from tests.stateful.items import Items
from tests.stateful.matching import Matching
from tests.stateful.outputs import Outputs
from tests.stateful.releasing import Releasing
from tests.stateful.researcher import Researcher
from tests.stateful.rounds import Rounds
from tests.stateful.systems import Ranking, name_the_systems
from tests.stateful.team import TeamWork
from tests.stateful.workers import Workers
from tests.support.media import no_files_left, picture  # noqa: F401
from tests.support.studies import text_study

RUNS, SEED = int(os.environ.get("TURNOUT_TEST_RUNS", "5")), int(os.environ.get("TURNOUT_TEST_SEED", "0"))
STEPS = 40
# A question that follows from the label, one of spans, and a survey on each side of the work.
SEVERAL = {
    "questions": [
        {"key": "label", "type": "choice", "prompt": "Which?", "options": ["IQ", "RQ"]},
        {"key": "why", "type": "text", "prompt": "Why?", "required": False, "when": {"label": "RQ"}},
        {"key": "marks", "type": "spans", "prompt": "Where?", "required": False}
        | {"field": "prior", "options": ["IQ", "RQ"]},
    ],
    "stop_on": "label",
    **{
        part: [{"key": part, "type": "number", "prompt": "Your age?"}]
        for part in ("survey_before", "survey_after")
    },
}


def show_an_image(study):
    """Give each item an image, so that pages load ahead."""
    dataset = study.dataset
    dataset.columns_json["names"].append("photo")
    dataset.columns_json["media"], dataset.media_folder = {"photo": "image"}, new_folder_name()
    dataset.save()
    media = {"photo": write_file(folder_of(dataset), picture(format="JPEG"), "jpg")}
    for item in dataset.items.all():
        item.fields["photo"], item.media = "secret.jpg", media
        item.save()
    design = design_of(study := Study.objects.get())
    redesign(study, replace(design, show=[*design.show, Shown("photo")]))


class Turnout(
    Researcher,
    Rounds,
    TeamWork,
    Adjudicating,
    Items,
    Releasing,
    Matching,
    Outputs,
    Ranking,
    Workers,
    Crowds,
    Invariants,
):
    @initialize(
        crowd=st.sampled_from(["mturk", "prolific", None, "draft"]),
        size=st.sampled_from([2, 1]),
        quota=st.sampled_from([2, 1, 3]),
        gold=st.sampled_from([0, 0, 2]),
        stop_early=st.sampled_from([False, False, False, True]),
        more=st.sampled_from([SEVERAL, {}]),
        image=st.sampled_from([True, False]),
    )
    def make_a_study(self, crowd, size, quota, gold, stop_early, more, image):
        design = {"items_per_page": size, "votes_per_item": quota, "gold": gold, "check_every": 2}
        design |= {"stop_early": stop_early, **more}
        study = text_study(ITEMS, draft=crowd == "draft", design_items=4, reward=REWARD, **design)
        name_the_systems(study)
        if image:
            show_an_image(study)
        self.model = Model("draft" if crowd == "draft" else "open", quota)
        self.invite("Ada")
        if crowd in self.model.confirmed:
            self.publish(crowd, "fresh", then_sync=True)
        self.leave_tabs_open()
        self.open_a_page(self.visitors[0])

    def teardown(self):
        """No seat is lost: whatever happened, newcomers can still bring every item to its quota."""
        if sys.exception() or not Study.objects.exists():
            return
        while self.held_hits:
            self.let_go_of_a_hit(0, None)
        # Few runs draw these rules, and they should meet every state that they end in.
        self.change_the_ranking("high", "fresh")
        self.correct_an_upload(len(self.visitors), 0, 0)
        self.say_what_a_refusal_counts_as(["--wrong", "Sorry"])
        self.open_the_study()
        self.command("stop", "study")
        self.time_passes()
        self.sync()
        for _ in range(self.model.quota):
            self.someone_new_does_all_they_can("RQ")
        counted = self.counted()
        for page in self.study.work_pages:
            assert max(counted[item] for item in page.item_ids) == page.votes_wanted - page.withheld_seats
        self.no_acknowledged_answer_is_lost_and_none_is_made_up()
        self.the_ranking_rests_on_just_the_counted_votes()
        assert self.command("doctor")["problems"] == []


def test_any_order_of_actions_keeps_every_promise(site, http, prolific, tmp_path):
    parts = {"site": site, "http": http, "prolific": prolific, "folder": tmp_path}
    machine = seed(SEED)(type("Turnout", (Turnout,), parts))
    # Shrinking would take hours at a few steps a second, so a failure is shown as it was found.
    how = settings(
        max_examples=RUNS,
        stateful_step_count=STEPS,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(machine, settings=how)
