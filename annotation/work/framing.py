"""What stands around a study's items: the researcher's own Markdown, and the page's words, styles and scripts."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from annotation.questions.options import SEARCHED_FROM
from annotation.questions.task import Task

# With html off, tags in the source stay text, and links to scripts are dropped.
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@lru_cache(maxsize=128)
def markdown(source: str) -> SafeString:
    """Render a researcher's Markdown, without raw HTML."""
    return mark_safe(MARKDOWN.render(source))


@lru_cache
def inlined(*names: str) -> SafeString:
    """Our own static files as text, for pages that must stand alone."""
    return mark_safe("".join(Path(str(finders.find(f"turnout/{name}"))).read_text("ascii") for name in names))


def frame_context(task: Task) -> dict[str, Any]:
    """What every page of a study needs: its words, and only those styles and scripts that its questions use."""
    if "frame" not in task.rendered:
        every = [*task.questions, *task.survey_before, *task.survey_after]
        has_widgets = any(
            q.when or not (q.is_categorical() and q.required) or len(q.labels()) >= SEARCHED_FROM
            for q in every
        )
        frame = task.rendered["frame"] = {
            "words": task.said,
            "language": task.language,
            "right_to_left": task.language.partition("-")[0] in settings.LANGUAGES_BIDI,
            "styles": [
                "task.css",
                *(["widgets.css"] if has_widgets else []),
                *(["fields.css"] if task.is_rich else []),
            ],
            "scripts": ["keys.js", *(["widgets.js"] if has_widgets else [])],
        }
        frame["assets"] = render_to_string("task/assets.html", frame)
    return dict(task.rendered["frame"])
