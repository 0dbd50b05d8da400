"""The Django admin lists what is stored, and links to it. It cannot change or delete a vote."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from annotation.models import Dataset, Study
from jobs.models import Job

admin.site.site_header = admin.site.site_title = "Turnout"


class ReadOnly(admin.ModelAdmin):
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """The admin knows nothing of a study's members."""
        return request.user.is_superuser

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Study)
class StudyAdmin(ReadOnly):
    list_display = ["name", "title", "state", "item_count", "report"]

    def report(self, study: Study) -> str:
        return format_html('<a href="{}">Report</a>', reverse("report", args=[study.name]))


@admin.register(Dataset)
class DatasetAdmin(ReadOnly):
    list_display = ["name", "kind", "item_count", "page"]

    def page(self, dataset: Dataset) -> str:
        return format_html('<a href="{}">Funnel and models</a>', reverse("dataset", args=[dataset.name]))


@admin.register(Job)
class JobAdmin(ReadOnly):
    list_display = ["title", "state", "attempt", "created_at"]
    list_filter = ["state", "kind"]
