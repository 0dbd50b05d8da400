"""What stands around a study's items: the researcher's own Markdown, and the page's words, styles and scripts."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from annotation.questions.base import Question
from annotation.questions.options import SEARCHED_FROM
from annotation.questions.task import Task

MEDIA_SCRIPTS = {"image": "media-zoom.js", "audio": "media-player.js"}
# With html off, tags in the source stay text, and links to scripts are dropped.
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
INDENTS_AND_COMMENTS = re.compile(r"^ *(?://.*\n|/\*.*\*/\n)?", re.MULTILINE)


@lru_cache(maxsize=128)
def markdown(source: str) -> SafeString:
    """Render a researcher's Markdown, without raw HTML."""
    return mark_safe(MARKDOWN.render(source))


@lru_cache
def inlined(*names: str) -> SafeString:
    """Our own static files as text, for pages that must stand alone. Those have little room, so comments go."""
    text = "".join(Path(str(finders.find(f"turnout/{name}"))).read_text("ascii") for name in names)
    return mark_safe(INDENTS_AND_COMMENTS.sub("", text))


def frame_context(task: Task) -> dict[str, Any]:
    """What every page of a study needs: its words, and only those styles and scripts that its questions use."""
    if "frame" not in task.rendered:
        every = [*task.questions, *task.survey_before, *task.survey_after]
        assets = [
            *("task.css", "keys.js"),
            # Before the widgets, whose conditions read what these have set up.
            *dict.fromkeys(name for question in every for name in question.ASSETS),
            *(("widgets.css", "widgets.js") if any(map(_needs_widgets, every)) else ()),
            *(("fields.css",) if task.is_rich else ()),
            *(("media.css", "media.js") if task.media else ()),
            *(name for kind, name in MEDIA_SCRIPTS.items() if kind in task.media.values()),
        ]
        frame = task.rendered["frame"] = {
            "words": task.said,
            "language": task.language,
            "right_to_left": task.language.partition("-")[0] in settings.LANGUAGES_BIDI,
            "styles": [name for name in assets if name.endswith(".css")],
            "scripts": [name for name in assets if name.endswith(".js")],
        }
        frame["assets"] = render_to_string("task/assets.html", frame)
    return dict(task.rendered["frame"])


def _needs_widgets(question: Question) -> bool:
    is_row_of_radios = (
        question.is_categorical() and question.required and len(question.labels()) < SEARCHED_FROM
    )
    return bool(question.when) or not (is_row_of_radios or question.ASSETS)
