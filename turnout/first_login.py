"""The account that an empty install starts with. A password that has been printed never works in public."""

import ipaddress
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User

from turnout.database import alone
from turnout.home import stored_secret

USERNAME = "admin"
# The generated password is in one of these files, by whether it has ever been printed.
PRINTED, PRIVATE = "first_password", "private_password"


def create_admin() -> None:
    """Make the first superuser, if there is no account at all."""
    with alone():
        if not User.objects.exists():
            User.objects.create_superuser(USERNAME, password=_generate())


def first_login(host: str, on_a_terminal: bool) -> dict[str, str]:
    """What a server that listens on this host may say of the first login. Nothing once its password has changed.

    The password itself is given only where nobody else can reach the server, and to a log only once.
    """
    create_admin()
    printed, private = (settings.TURNOUT_HOME / name for name in (PRINTED, PRIVATE))
    with alone():
        admin = User.objects.filter(username=USERNAME).first()
        file = next((path for path in (printed, private) if admin and _opens(admin, path)), None)
        if not (admin and file):
            return {}
        if _is_public(host):
            if file == printed:
                private.unlink(missing_ok=True)
                admin.set_password(_generate())
                admin.save(update_fields=["password"])
                printed.unlink()
            return {"username": USERNAME, "password_file": str(private)}
        if file == printed and not on_a_terminal:
            return {"username": USERNAME, "password_file": str(printed)}
        file.replace(printed)
        return {"username": USERNAME, "password": printed.read_text().strip()}


def _generate() -> str:
    return stored_secret(settings.TURNOUT_HOME / PRIVATE, size=12)


def _opens(user: User, file: Path) -> bool:
    return file.exists() and user.check_password(file.read_text().strip())


def _is_public(host: str) -> bool:
    """Whether other machines can reach the server, directly or through a proxy or a tunnel."""
    return not all(map(_is_loopback, [host, *settings.ALLOWED_HOSTS]))


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    return host == "localhost"
