"""Moving a team's work, which may happen at any time."""

from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule

from annotation.models import Share
from annotation.work.shares import members
from tests.stateful.base import Install, pick, picks, ways


class TeamWork(Install):
    @rule(giver=picks, taker=picks, way=ways)
    def move_someones_work(self, giver, taker, way):
        if team := list(members(self.study).values_list("pseudonym", flat=True)):
            to = pick(["", *team], taker)
            self.press(self.tab("team/", way), way, "Move the work", worker=pick(team, giver), to=to)

    @rule(button=st.sampled_from(["Give work again", "Make a new link"]), way=ways)
    def have_someone_back(self, button, way):
        self.press(self.tab("team/", way), way, button)

    @rule(handing=st.sampled_from(["equally", "first_come"]), way=ways)
    def choose_how_work_is_handed_out(self, handing, way):
        self.press(self.tab("team/", way), way, "Save", handing=handing)

    @invariant()
    def no_page_is_kept_for_someone_who_cannot_do_it(self):
        assert not Share.objects.exclude(
            worker__in=members(self.study), page__round=self.study.round
        ).exists()
