"""What a worker is shown of a page. An item's id and truth never get past this module."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from annotation import sql
from annotation.models import Dataset, Item, Study, Thread
from annotation.questions import KINDS
from annotation.work.checks import OWN_THREAD
from annotation.work.voting import field_name, form_value

# Not after a letter or digit, which would make it an email address or part of a word.
TWITTER_HANDLE = re.compile(r"(?<![A-Za-z0-9_])(?:[@＠]\w+(?:(?:\.[\w-]+)*\.social\b)?)+")
REDDIT_HANDLE = re.compile(r"(?<![A-Za-z0-9_])(u|user)/(?:[\w-]|\\_){3,}", re.IGNORECASE)

# With html off, tags in the source stay text, and links to scripts are dropped.
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


def mask_handles(text: str) -> str:
    """Replace each @name and u/name with a neutral one."""
    return REDDIT_HANDLE.sub(r"\1/user", TWITTER_HANDLE.sub("@user", text))


@lru_cache(maxsize=128)
def markdown(source: str) -> SafeString:
    """Render a researcher's Markdown, without raw HTML."""
    return mark_safe(MARKDOWN.render(source))


@lru_cache
def inlined(*names: str) -> SafeString:
    """Our own static files as text, for pages that must stand alone."""
    return mark_safe("".join(Path(str(finders.find(f"turnout/{name}"))).read_text("ascii") for name in names))


def load_items(item_ids: Sequence[int]) -> list[Item]:
    """The items with these ids, in this order."""
    statement = f"SELECT * FROM annotation_item WHERE id IN ({sql.marks(item_ids)})"
    found = {item.id: item for item in sql.instances(Item, statement, *item_ids)}
    return [found[item_id] for item_id in item_ids]


def page_context(
    study: Study, items: Sequence[Item], shown: Sequence[str], answers: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """The context of templates/task/items.html. A choice's `label` is for us, and its `value` for the form."""
    kind = KINDS[study.kind]
    post = mask_handles if study.mask_handles else str
    thread = _thread_of(study, items[0]) if kind.dataset_kind == Dataset.Kind.PAIRS else None
    cards = [
        {
            "field": field_name(position),
            "chosen": (answers or {}).get(field_name(position)),
            "flag": (answers or {}).get(f"{field_name(position)}_flag"),
            "note": (answers or {}).get(f"{field_name(position)}_note", ""),
            "context": [(name, post(text)) for name, text in item.context if text and not thread],
            "text": post(item.text),
            "choices": [
                {
                    "label": label,
                    "value": form_value(label, order),
                    "text": post(text) if is_post else text,
                    "help": help_,
                    "is_post": is_post,
                }
                for label, text, help_, is_post in kind.choices(study, item, order)
            ],
        }
        for position, (item, order) in enumerate(zip(items, shown, strict=True))
    ]
    return {
        "kind": study.kind,
        "question": study.question,
        "cards": cards,
        "thread": thread and {"title": post(thread.title), "intro": post(thread.intro).strip()},
    }


def sample_page(study: Study, number: int = 0) -> dict[str, Any]:
    """One of the study's pages as a worker would get it, for previews."""
    item_ids = study.work_pages.order_by("id").values_list("item_ids", flat=True)[number]
    return page_context(study, load_items(item_ids), [KINDS[study.kind].draw_order() for _ in item_ids])


def _thread_of(study: Study, item: Item) -> Thread | None:
    """The AMA thread that heads the item's page, if there is one."""
    if item.thread.startswith(OWN_THREAD) and not item.dataset_id:
        return Thread(**dict(item.context))
    statement = 'SELECT * FROM annotation_thread WHERE dataset_id = %s AND "key" = %s'
    return next(iter(sql.instances(Thread, statement, study.dataset_id, item.thread)), None)
