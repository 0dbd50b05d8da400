"""Requesters' keys and workers' invitations."""

from django.conf import settings

from errors import UserError
from marketplace.launcher import KEY_PREFIX
from marketplace.models import Key, Requester, Worker, new_code, new_secret

BUILT_IN_NAME = "Turnout"


def create_key(name: str) -> Key:
    """Keys of one name share a requester, so a key can be replaced without losing its HITs."""
    requester, _ = Requester.objects.get_or_create(name=_checked(name, 100), built_in=False)
    return Key.objects.create(requester=requester, access_key_id=KEY_PREFIX + new_code()[:16])


def working_key(name: str) -> Key:
    """A key of that requester, made if it has none."""
    keys = Key.objects.filter(requester__name=_checked(name, 100), revoked=False)
    return keys.last() or create_key(name)


def revoke_key(access_key_id: str) -> None:
    if not Key.objects.filter(access_key_id=access_key_id).update(revoked=True):
        raise UserError(f"There is no key with the id {access_key_id}.")


def key_holder(access_key_id: str) -> tuple[Requester, str] | None:
    """The requester and the secret of a key that still works."""
    built_in_id, built_in_secret = settings.TURNOUT_MARKETPLACE_KEY
    if access_key_id == built_in_id:
        return Requester.objects.get_or_create(name=BUILT_IN_NAME, built_in=True)[0], built_in_secret
    key = Key.objects.select_related("requester").filter(access_key_id=access_key_id, revoked=False).first()
    return (key.requester, key.secret) if key else None


def invite(name: str, new_link: bool = False) -> Worker:
    """A name that was invited before gives the same worker. A new link logs them out everywhere."""
    worker, _ = Worker.objects.get_or_create(name=_checked(name, 200))
    if new_link:
        worker.secret = new_secret()
        worker.save(update_fields=["secret"])
    return worker


def _checked(name: str, longest: int) -> str:
    name = " ".join(name.split())
    if not (0 < len(name) <= longest and name.isprintable()):
        raise UserError(f"Give a name of 1 to {longest} printable characters.")
    return name
