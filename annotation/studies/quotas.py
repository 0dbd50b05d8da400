"""How many votes each page is to get."""

from django.db.models import F, Sum

from annotation import sql
from annotation.models import Page, Study
from annotation.plurals import counted
from annotation.work import seats
from annotation.work.shares import share_out


def quota_at(study: Study, place: int) -> int:
    """The votes wanted for the page of work at this place in its round, from 0.

    Pages stand in the order of the seeded draw. Spreading the overlap evenly over it keeps the share right
    however the round grows.
    """
    return study.votes_per_item if place * study.overlap % 100 < study.overlap else 1


def set_quota(study: Study, votes_per_item: int, anew: bool = False) -> None:
    """Change the latest round's votes for each item, under the study's lock. Pages outside the overlap keep one.

    `anew` also withholds seats as at the start, in a round without votes.
    """
    more, study.votes_per_item = votes_per_item - study.votes_per_item, votes_per_item
    study.save(update_fields=["votes_per_item"])
    study.round_pages.update(votes_wanted=votes_per_item)
    if study.overlap < 100:
        pages = enumerate(study.work_pages.order_by("id").values_list("id", flat=True))
        single = [(id_,) for place, id_ in pages if quota_at(study, place) == 1]
        sql.execute_many("UPDATE annotation_page SET votes_wanted = 1 WHERE id = %s", single)
    if anew:
        study.work_pages.update(withheld_seats=votes_per_item - seats.first_seats(study))
    elif study.stop_early:
        study.work_pages.update(withheld_seats=F("withheld_seats") + more)
    seats.recount(study, study.round_pages.filter(purpose__in=Page.PAID).values_list("id", flat=True))
    share_out(study)


def quota_in_words(votes_per_item: int, overlap: int, stop_early: bool) -> str:
    """Such as "3 votes each"."""
    votes = counted(votes_per_item, "vote")
    if overlap < 100 and votes_per_item > 1:
        return f"{votes} each on {overlap}% of them and 1 on the rest"
    return f"{'up to ' if stop_early else ''}{votes} each"


def pages_wanted(study: Study) -> int:
    """How many pages of work its workers are to send in all."""
    return study.work_pages.aggregate(total=Sum("votes_wanted", default=0))["total"]
