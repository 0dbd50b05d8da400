"""What a participant is asked and paid, and how many are needed."""

import math
from typing import Any

from django.db.models import Max, Sum
from django.urls import reverse
from django.utils.html import escape

from annotation.address import public_address
from annotation.models import Page, Study, Worker
from annotation.studies.scopes import of_round
from annotation.work import limits
from crowds.models import Publication
from crowds.prolific.client import Client
from errors import UserError

# For an hour, in minor units: Prolific's minimum, and what it recommends.
WAGES = {"USD": (800, 1200), "GBP": (600, 900)}
READING_SECONDS = 120
USUAL_SECONDS = 600
# Prolific names countries in words, and numbers them as it likes.
COUNTRY_NAMES = {
    "AU": "Australia", "CA": "Canada", "DE": "Germany", "ES": "Spain", "FR": "France", "GB": "United Kingdom",
    "IE": "Ireland", "IN": "India", "IT": "Italy", "MX": "Mexico", "NL": "Netherlands", "NZ": "New Zealand",
    "PL": "Poland", "PT": "Portugal", "US": "United States", "ZA": "South Africa",
}  # fmt: skip


def usual_pages(study: Study) -> int:
    """About ten minutes of work."""
    return max(1, USUAL_SECONDS // (study.items_per_page * study.seconds_per_item))


def pages_each(study: Study, asked: int) -> int:
    return limits.page_limit(study, Worker(page_limit=asked or usual_pages(study)))


def minutes(study: Study, pages: int) -> int:
    warm_up = sum(
        map(len, study.round_pages.exclude(purpose__in=Page.PAID).values_list("item_ids", flat=True))
    )
    return math.ceil(
        (READING_SECONDS + (pages * study.items_per_page + warm_up) * study.seconds_per_item) / 60
    )


def require_same_work(study: Study, publication: Publication) -> None:
    """Refuse a later round that asks more of a participant, since Prolific keeps a study's time and reward."""
    earlier, pages = of_round(study, publication.round), publication.options["pages"]
    has_more_questions = len(study.task.questions) > len(earlier.task.questions)
    if has_more_questions or minutes(study, pages) > minutes(earlier, pages):
        raise UserError(
            f"Round {study.round} asks more of each participant than round {earlier.round}, and Prolific keeps "
            "the time and the reward that it was told: ask no more items or questions on a page, "
            "or make a new study from this one's study file."
        )


def places_needed(study: Study, pages: int, busy: list[Worker]) -> int:
    """Further participants, beyond what those who are still working can fill."""
    free = study.work_pages.filter(free_seats__gt=0).aggregate(
        total=Sum("free_seats"), most=Max("free_seats")
    )
    work_each = _work_pages(study, pages)
    holding = set(
        study.assignments.filter(state="leased", worker__in=busy).values_list("worker_id", flat=True)
    )
    to_come = [(worker.page_limit or pages) - worker.pages_done - (worker.id in holding) for worker in busy]
    unfilled = (free["total"] or 0) - sum(to_come)
    # A page's seats go to different people, however few pages are left.
    return max(math.ceil(unfilled / work_each), (free["most"] or 0) - sum(left > 0 for left in to_come), 0)


def further_places(study: Study, pages: int) -> int:
    """Participants for the seats that open only on doubt. Each round of those may end on a part-used place."""
    withheld = study.work_pages.aggregate(total=Sum("withheld_seats"), rounds=Max("withheld_seats"))
    return (withheld["total"] or 0) // _work_pages(study, pages) + (withheld["rounds"] or 0)


def _work_pages(study: Study, pages: int) -> int:
    return max(1, pages - min(study.check_page_count, pages // study.check_every))


def draft(publication: Publication, client: Client, places: int) -> dict[str, Any]:
    study, options = publication.study, publication.options
    arrival = public_address() + reverse("prolific", args=[publication.key])
    return {
        "name": study.title,
        "internal_name": internal_name(publication),
        "description": f"<p>{escape(study.description or study.title)}</p>",
        "external_study_url": arrival
        + "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
        "prolific_id_option": "url_parameters",
        "total_available_places": places,
        "estimated_completion_time": options["minutes"],
        "reward": publication.reward,
        # Everyone gets the same code, so it proves nothing and must not approve by itself.
        "completion_codes": [
            {"code": options["code"], "code_type": "COMPLETED", "actions": [{"action": "MANUALLY_REVIEW"}]}
        ],
        "project": options["project"],
        "study_labels": ["annotation"],
        "filters": filters(study, client),
    }


def internal_name(publication: Publication) -> str:
    return f"{publication.study.name} (Turnout {publication.key})"


def filters(study: Study, client: Client) -> list[dict[str, Any]]:
    chosen: list[dict[str, Any]] = []
    if study.country:
        name, residence = COUNTRY_NAMES.get(study.country), "current-country-of-residence"
        choices: dict[str, str] = next(
            (f["choices"] for f in client.listed("filters") if f.get("filter_id") == residence), {}
        )
        values = [value for value, label in choices.items() if label == name]
        if not values:
            raise UserError(
                f"Turnout knows no Prolific filter for {study.country}: set it there, in a draft."
            )
        chosen.append({"filter_id": residence, "selected_values": values})
    if study.min_approval:
        chosen.append(
            {"filter_id": "approval_rate", "selected_range": {"lower": study.min_approval, "upper": 100}}
        )
    return chosen
