from django.conf import settings
from django.db import models


class Token(models.Model):
    """Lets a script act as its user. Only a digest is kept, so the database cannot give one away."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class FailedLogin(models.Model):
    """`who` and `where` are keyed hashes, since people type passwords into the wrong box."""

    who = models.CharField(max_length=64)
    where = models.CharField(max_length=64)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return str(self.at)


class SentForm(models.Model):
    """A form that has taken effect, so that the same one can be recognised: see `console.once`."""

    digest = models.CharField(max_length=64, primary_key=True)
    # Where it led. Empty while it is still being dealt with.
    location = models.TextField(blank=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.digest
