"""The question that comes before deleting a study or a dataset."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.models import Dataset, Study
from errors import UserError


def confirm_deletion(
    request: HttpRequest, subject: Study | Dataset, goes: dict[str, int], back: str
) -> HttpResponse | None:
    """The page that asks, or None once the researcher has agreed to lose just what would go now."""
    now = " ".join(map(str, [subject.pk, *goes.values()]))
    if request.method != "POST":
        context = {"subject": subject, "goes": goes.items(), "back": back, "seen": now}
        return render(request, "console/delete.html", context)
    if request.POST.get("name") != subject.name:
        raise UserError("Type the name exactly, to show that you mean it.")
    if request.POST.get("seen", now) != now:
        raise UserError(
            f"Nothing was deleted: {subject} has changed since you opened that page. This is what would go now."
        )
    return None
