"""The doctor must find each kind of damage. tests/faults shows that faults cause none."""

import pytest
from django.core.management import CommandError

from annotation.models import Page, Study, Vote
from tests.support.studies import Visitor, text_study

DAMAGE = {
    "submitted pages lack a vote": lambda: Vote.objects.first().delete(),
    "items have more than their 1 votes": lambda: Study.objects.update(votes_per_item=1),
    "pages do not add up": lambda: Page.objects.update(free_seats=3),
}


@pytest.mark.parametrize("finding", DAMAGE)
def test_damage_is_found_and_named(finding, turnout, staff):
    study = text_study()
    for _ in range(2):
        Visitor(study).finish()
    assert turnout("doctor")["problems"] == []
    DAMAGE[finding]()
    assert finding in staff.get("/people/check-up/").text
    with pytest.raises(CommandError, match="Problems found"):
        turnout("doctor")
