import pytest
from django.core.management import CommandError

from annotation.models import Vote
from tests.support.studies import Visitor, text_study


def test_damage_shows_on_the_page_and_fails_the_command(turnout, staff):
    Visitor(text_study()).finish()
    assert turnout("doctor")["problems"] == []
    Vote.objects.first().delete()
    assert "a vote is missing from 1 submitted page" in staff.get("/people/check-up/").text
    with pytest.raises(CommandError, match="Problems found: 1"):
        turnout("doctor")
