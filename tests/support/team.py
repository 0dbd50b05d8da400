"""Invited people, who have opened their links."""

from annotation.work.invitations import invite
from annotation.work.workers import work_path
from tests.support.studies import Visitor


def started(worker):
    """A visitor who has read the instructions."""
    visitor = Visitor(path=work_path(worker))
    visitor.send({"start": "1"})
    visitor.worker = worker
    return visitor


def team_of(study, *names):
    """Invites them one at a time, and then has each start."""
    return [started(worker) for worker in [invite(study, [name])[0] for name in names]]


def look(visitor, query):
    return visitor.client.get(f"{visitor.path}?{query}")


def pages_by_name(study):
    """How many counted votes each has in the latest round."""
    names = list(study.votes.filter(status="counted").values_list("worker__outside_id", flat=True))
    return {name: names.count(name) for name in names}
