"""Researchers' accounts, their API tokens, and the limit on guessing passwords."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import Permission, User
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.studies import audit
from console.models import FailedLogin, Token
from errors import UserError

WINDOW = timedelta(minutes=15)
# A whole lab may share an address, so that limit is the looser.
TRIES_FOR_A_NAME, TRIES_FROM_AN_ADDRESS = 10, 100


class LimitedLogins(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **more: Any,
    ) -> Any:
        address = request.META.get("REMOTE_ADDR", "") if request else ""
        who, where = (
            salted_hmac("login", text, algorithm="sha256").hexdigest() for text in (username or "", address)
        )
        FailedLogin.objects.filter(at__lt=timezone.now() - WINDOW).delete()
        # Entered before the password is checked, so that guesses sent all at once count too.
        attempt = FailedLogin.objects.create(who=who, where=where)
        by_name, by_address = (
            FailedLogin.objects.filter(**key).count() for key in ({"who": who}, {"where": where})
        )
        if by_name > TRIES_FOR_A_NAME or by_address > TRIES_FROM_AN_ADDRESS:
            attempt.delete()
            raise ValidationError("There have been too many failed logins. Try again in 15 minutes.")
        if user := super().authenticate(request, username, password, **more):
            FailedLogin.objects.filter(who=who).delete()
        return user


def add_researcher(username: str) -> str:
    """Returns their first password."""
    user, password = User(username=username.strip(), is_staff=True), secrets.token_urlsafe(12)
    user.set_password(password)
    try:
        user.full_clean()
    except ValidationError as error:
        raise UserError(" ".join(error.messages)) from None
    user.save()
    return password


def set_right_to_spend(username: str, granted: bool) -> None:
    """Let a researcher publish and pay with this install's keys for paid crowds, or stop them."""
    if not (user := User.objects.filter(username=username, is_staff=True).first()):
        raise UserError(f"There is no researcher named {username!r}.")
    right = Permission.objects.get(content_type__app_label="crowds", codename="spend")
    if granted != user.user_permissions.contains(right):
        (user.user_permissions.add if granted else user.user_permissions.remove)(right)
        audit.record(user, "Granted the right to spend" if granted else "Withdrew the right to spend")


def create_token(user: Any, name: str) -> str:
    secret = "turnout_" + secrets.token_urlsafe(32)
    Token.objects.create(
        user=user, name=name.replace("\0", "").strip()[:80] or "Token", digest=_digest(secret)
    )
    return secret


def token_holder(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=_digest(secret), is_active=True, is_staff=True).first()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
