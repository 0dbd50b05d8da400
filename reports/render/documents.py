"""A report as a file, in the format that the file's name asks for."""

import json
from collections.abc import Callable
from typing import Any

from django.template.loader import render_to_string

from annotation.work.framing import inlined
from errors import UserError
from reports.render.charts import chart_context
from reports.render.latex import as_latex


def as_html(report: dict[str, Any]) -> str:
    """The report as one file that loads nothing else."""
    context = chart_context(report)
    styles = inlined(
        "base.css", "console.css", "report.css", *(["systems.css"] if context["rankings"] else [])
    )
    return render_to_string("report/file.html", context | {"styles": styles})


FORMATS: dict[str, Callable[[dict[str, Any]], str]] = {
    "html": as_html,
    "tex": as_latex,
    "json": lambda report: json.dumps(report, indent=2),
    "md": lambda report: report["methods"] + "\n",
}


def report_file(report: dict[str, Any], suffix: str) -> bytes:
    """The report in the format that this suffix names."""
    if suffix not in FORMATS:
        raise UserError(f"A report's file name must end in .{', .'.join(FORMATS)}.")
    return FORMATS[suffix](report).encode()
