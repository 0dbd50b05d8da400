"""The paid crowds by name. Their libraries load on first use."""

from typing import NamedTuple

from django.utils.module_loading import import_string

from crowds.base import Crowd
from crowds.models import Publication
from errors import UserError


class Listing(NamedTuple):
    title: str
    description: str
    path: str


CROWDS = {
    "mturk": Listing(
        "HITs",
        "One HIT for each page, on the built-in marketplace or any other MTurk endpoint.",
        "crowds.mturk.crowd.MTurk",
    ),
    "prolific": Listing(
        "Prolific",
        "Paid participants, who each do a set number of pages here.",
        "crowds.prolific.crowd.Prolific",
    ),
}


def crowd_class(name: str) -> type[Crowd]:
    if name not in CROWDS:
        raise UserError(f"There is no crowd named {name!r}: choose {' or '.join(CROWDS)}.")
    return import_string(CROWDS[name].path)


def crowd_of(publication: Publication) -> Crowd:
    return crowd_class(publication.crowd)(publication)
