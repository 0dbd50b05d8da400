"""The design of a study's next round as a form, which starts from the latest round's."""

from annotation.studies.design import Design
from annotation.studies.fixed_settings import locked_for_good
from annotation.studies.rounds import next_design
from console.forms.settings import SettingsForm


class NextRoundForm(SettingsForm):
    SHOWN_APART = ("items", "votes_per_item", "overlap")

    def first_design(self) -> Design:
        return next_design(self.study)

    def fixed_settings(self) -> set[str]:
        return locked_for_good(self.study)
