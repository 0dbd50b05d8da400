"""The design of a study's next round as a form, which starts from the latest round's."""

from typing import Any

from annotation.models import Study
from annotation.studies.design import Design
from annotation.studies.fixed_settings import locked_for_good
from annotation.studies.rounds import next_design
from console.forms.settings import SettingsForm


class NextRoundForm(SettingsForm):
    SHOWN_APART = ("items", "votes_per_item", "overlap")

    def __init__(self, data: Any, files: Any, study: Study, draw: str) -> None:
        self.draw = draw
        super().__init__(data, files, study)

    def first_design(self) -> Design:
        return next_design(self.study, self.draw)

    def fixed_settings(self) -> set[str]:
        return locked_for_good(self.study)

    def edited(self) -> list[str]:
        """The round's size counts as asked for even where it was left as shown, and the last round has grown."""
        given = {name: value for name, value in self.cleaned_data.items() if name in self.SHOWN_APART}
        sizes = [name for name, value in given.items() if self._digest(name, value) != self.now[name]]
        return list(dict.fromkeys([*super().edited(), *(name for name in sizes if name in self.seen)]))
