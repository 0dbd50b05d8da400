from typing import NamedTuple

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from annotation.models import Dataset
from annotation.studies.sharing import Role

register = template.Library()


class Tab(NamedTuple):
    title: str
    route: str
    least_role: int = Role.COLLABORATOR


# A study's tabs, in the order of the work. One with several pages has a second row for them.
STUDY_TABS = {
    "Overview": [Tab("Progress", "study", Role.VIEWER), Tab("Rounds and instructions", "rounds")],
    "Workers": [Tab("Team", "team"), Tab("Crowds", "crowds"), Tab("Review", "review")],
    "Items": [Tab("Items", "study_items", Role.VIEWER)],
    "Adjudicate": [Tab("Adjudicate", "adjudicate")],
    "Report": [Tab("Report", "report", Role.VIEWER)],
    "Release": [Tab("Release", "release")],
    "Settings": [Tab("Design", "settings"), Tab("Researchers and log", "people")],
}


@register.simple_tag(takes_context=True)
def address(context: template.Context, path: str) -> str:
    """The path as a link that can be sent to someone."""
    return (
        settings.TURNOUT_URL + path if settings.TURNOUT_URL else context["request"].build_absolute_uri(path)
    )


@register.simple_tag(takes_context=True)
def tab(context: template.Context, route: str, title: str, of: Dataset) -> str:
    """A link to one of a dataset's pages."""
    path = reverse(route, args=[of.name])
    return _link(title, path, _is_at(context["request"].path, path))


@register.simple_tag(takes_context=True)
def study_tabs(context: template.Context) -> str:
    """The rows of links to those of a study's pages that the researcher may open."""
    request, name = context["request"], context["study"].name
    row, below = [], ""
    for title, tabs in STUDY_TABS.items():
        paths = {tab.title: reverse(tab.route, args=[name]) for tab in tabs if request.role >= tab.least_role}
        if not paths:
            continue
        is_current = any(_is_at(request.path, path) for path in paths.values())
        row.append(_link(title, next(iter(paths.values())), is_current))
        if is_current and len(paths) > 1:
            links = [_link(each, path, _is_at(request.path, path)) for each, path in paths.items()]
            below = _row("subtabs", title, links)
    return format_html("{}{}", _row("tabs", "Study", row), below)


def _is_at(address: str, path: str) -> bool:
    """Whether an address is a tab's page, or one below it. All pages lie below the first tab's."""
    is_first = path.count("/") == 3
    return address == path if is_first else address.startswith(path)


def _link(title: str, path: str, is_current: bool) -> str:
    return format_html(
        '<a href="{}"{}>{}</a>', path, mark_safe(' aria-current="page"') if is_current else "", title
    )


def _row(kind: str, label: str, links: list[str]) -> str:
    return format_html('<nav class="{}" aria-label="{}">{}</nav>', kind, label, mark_safe("".join(links)))
