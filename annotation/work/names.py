"""What researchers call a study's workers."""

from annotation.models import Study
from annotation.studies.sharing import Role
from annotation.work.invitations import INVITED


def known_names(study: Study, role: int) -> dict[str, str]:
    """By pseudonym, the name of each invited person and expert. Empty for a role that may not see real ids."""
    if role < Role.COLLABORATOR:
        return {}
    named = study.workers.filter(crowd__in=[INVITED, "staff"], erased=False)
    return dict(named.values_list("pseudonym", "outside_id"))
