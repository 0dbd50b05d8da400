"""Keeps pages for the members of a team."""

from annotation.models import Study


def share_out(study: Study) -> None:
    """Share the latest round's open work equally among the team. Call it under the study's lock."""
