"""What researchers call a study's workers."""

import re
from collections.abc import Callable, Mapping

from django.db.models import QuerySet

from annotation.models import Study, Worker
from annotation.studies.sharing import Role

# By crowd, what gives the names that go with ids there. A higher layer that knows any adds itself.
DIRECTORIES: dict[str, Callable[[QuerySet[Worker]], dict[str, str]]] = {}
PSEUDONYM = re.compile(r"\b(?:w-[0-9a-f]{12}|simulated-[0-9a-f]{6})\b")


def known_names(study: Study, role: int) -> dict[str, str]:
    """By pseudonym, the name of each expert, and of whoever was invited here or to the marketplace.

    Empty for a role that may not see real ids.
    """
    if role < Role.COLLABORATOR:
        return {}
    workers = study.workers.filter(erased=False)
    named = workers.filter(crowd__in=[Worker.INVITED, Worker.EXPERTS])
    names = dict(named.values_list("pseudonym", "outside_id"))
    for crowd, look_up in DIRECTORIES.items():
        if found := look_up(theirs := workers.filter(crowd=crowd)):
            ids = theirs.values_list("pseudonym", "outside_id")
            names |= {pseudonym: found[id_] for pseudonym, id_ in ids if id_ in found}
    return names


def with_names(text: str, names: Mapping[str, str]) -> str:
    """A sentence, with these names in place of their pseudonyms."""
    return PSEUDONYM.sub(lambda found: names.get(found[0], found[0]), text)
