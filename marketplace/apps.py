"""Lets studies call the marketplace's workers by the names under which they were invited."""

from typing import Any

from django.apps import AppConfig
from django.db.models import QuerySet


class MarketplaceConfig(AppConfig):
    name = "marketplace"

    def ready(self) -> None:
        from annotation.work.names import DIRECTORIES

        DIRECTORIES["mturk"] = _names


def _names(workers: QuerySet[Any]) -> dict[str, str]:
    """By worker id, the name of each of a study's workers who is one of ours."""
    from marketplace.models import Worker

    return dict(Worker.objects.filter(code__in=workers.values("outside_id")).values_list("code", "name"))
