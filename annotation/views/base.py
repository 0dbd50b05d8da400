from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_http_methods

from annotation.models import Study
from annotation.work.framing import frame_context, markdown
from annotation.work.onboarding import consent_version

View = Callable[..., HttpResponse]
# What few pages have. A template takes many times longer to find that a name is missing than that it is empty.
SELDOM = dict.fromkeys(
    ["own_page", "arriving", "preview_of", "changes", "quiz_rules", "edits", "error", "asks_about_skipping"],
    "",
)


def worker_page(view: View) -> View:
    """Crowd platforms show these pages in frames, where browsers drop cookies.

    The secret in the address does the work of a CSRF token.
    """
    methods = require_http_methods(["GET", "HEAD", "POST"])
    return csrf_exempt(xframe_options_exempt(never_cache(gzip_page(methods(view)))))


def show(template: str, study: Study, status: int = 200, **context: Any) -> HttpResponse:
    context = {
        **SELDOM,
        **context,
        **frame_context(study.task),
        "title": study.title,
        "description": study.description,
        "instructions": markdown(study.instructions),
        "version": study.instructions_version,
        "later_round": study.round if study.round > 1 else "",
    }
    if template == "instructions":
        context["how_it_goes"] = study.task.said.say("how_it_goes", time=lease_in_words(study))
    if template == "consent" or context.get("needs_consent"):
        context |= {"consent": markdown(study.consent), "consent_version": consent_version(study)}
    return HttpResponse(render_to_string(f"worker/{template}.html", context), status=status)


def lease_in_words(study: Study) -> str:
    """900 seconds are "15 minutes". It rounds down, so that nobody is promised more time than they have."""
    seconds, units = study.lease_seconds, (("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1))
    unit, size = next((unit, size) for unit, size in units if seconds >= 2 * size or size == 1)
    return study.task.said.say(unit, n=seconds // size)
