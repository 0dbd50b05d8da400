"""Which settings can no longer change. A crowd has been told its terms, and a vote answers what was shown."""

from annotation.models import Study
from annotation.questions.task import SURVEYS
from annotation.studies.design import DRAWING, Design

# Changing one of these makes the pages that workers hold useless, so the pages are laid out anew.
PAGE_SETTINGS = {*DRAWING, "show", "questions", "items_per_page", "seed"}
SEAT_SETTINGS = {"votes_per_item", "overlap", "stop_early"}
# What a round's votes rest on. The next round may change these.
OF_A_ROUND = {*PAGE_SETTINGS, *SEAT_SETTINGS, "stop_on", "mask_handles", "check_every", "quiz_pass"}
# Each worker meets these once, however many rounds there are.
OF_THE_STUDY = {*SURVEYS, "consent"}
TERMS = {
    "title",
    "description",
    "reward",
    "currency",
    "country",
    "min_approval",
    "lease_seconds",
    "max_pages",
}


def locked_fields(study: Study) -> set[str]:
    """The settings that can no longer change in the latest round."""
    return locked_for_good(study) | (OF_A_ROUND if is_under_way(study) else set())


def is_under_way(study: Study) -> bool:
    """Whether the latest round has a vote, or has been put to a paid crowd."""
    return study.votes.exists() or study.publications.filter(round=study.round).exists()


def locked_for_good(study: Study) -> set[str]:
    """The settings that not even a new round can change."""
    if study.publications.exists():
        return OF_THE_STUDY | TERMS
    # Those whose votes came from a file have met no consent form or survey here.
    if study.all_votes.filter(upload=None).exists():
        return OF_THE_STUDY
    consent = {"consent"} if study.workers.exclude(consented_at=None).exists() else set()
    return consent | {part for part in SURVEYS if study.workers.filter(surveys__has_key=part).exists()}


def changed_settings(before: Design, design: Design) -> set[str]:
    return {name for name in design.__struct_fields__ if getattr(design, name) != getattr(before, name)}
