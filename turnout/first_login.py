"""The account that an empty install starts with."""

from django.conf import settings
from django.contrib.auth.models import User

from turnout.database import alone
from turnout.home import stored_secret

USERNAME = "admin"


def first_login() -> dict[str, str]:
    """Its name and generated password, or nothing once that password has been changed."""
    password = stored_secret(settings.TURNOUT_HOME / "first_password", size=12)
    with alone():
        if not User.objects.exists():
            User.objects.create_superuser(USERNAME, password=password)
        elif not any(user.check_password(password) for user in User.objects.filter(username=USERNAME)):
            return {}
    return {"username": USERNAME, "password": password}
