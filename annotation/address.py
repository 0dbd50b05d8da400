"""Where this install can be reached."""

from django.conf import settings

from errors import UserError


def remember_address(address: str) -> None:
    (settings.TURNOUT_HOME / "address").write_text(address)


def local_address() -> str:
    """For calls from this machine: where `turnout serve` last listened, else the public address."""
    if settings.TURNOUT_INTERNAL_URL:
        return settings.TURNOUT_INTERNAL_URL
    file = settings.TURNOUT_HOME / "address"
    if address := (file.read_text() if file.exists() else settings.TURNOUT_URL):
        return address
    raise UserError("This needs the web server: start `turnout serve` first.")


def public_address() -> str:
    """For links that other people open."""
    return settings.TURNOUT_URL or local_address()
