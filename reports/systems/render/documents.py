"""Rankings as a file, in the format that the file's name asks for."""

import re
from collections.abc import Callable, Iterator, Mapping

from django.template.loader import render_to_string

from agreement.systems.analysis import Analysis
from annotation.work.framing import inlined
from errors import UserError
from reports.render.tex.files import tex_file
from reports.systems.render.charts import laid_out
from reports.systems.render.explaining import breakdown_sentence, effect_sentences
from reports.systems.render.findings import findings, headline
from reports.systems.render.latex import tables
from reports.systems.render.methods import methods
from reports.systems.render.tables import Rows, breakdown_rows, judge_notes, judge_rows, ranking_rows
from reports.systems.render.wording import printable

MARKDOWN = re.compile(r"[\\`*_\[\]<>|&#~$]|^[-+]|(?<=^\d)\.(?= )")


def as_html(analyses: Mapping[str, Analysis], title: str) -> str:
    """One page that loads nothing else."""
    context = {
        "title": printable(title),
        "rankings": laid_out(analyses),
        "methods": methods(analyses),
        "styles": inlined("base.css", "console.css", "report.css", "systems.css"),
    }
    return render_to_string("report/systems/file.html", context)


def as_latex(analyses: Mapping[str, Analysis], title: str) -> str:
    """The methods paragraph and the tables, to be read into a paper that has its own title."""
    return tex_file([methods(analyses)], tables(analyses))


def as_markdown(analyses: Mapping[str, Analysis], title: str) -> str:
    parts = [f"# {_escaped(title)}"]
    for key, analysis in analyses.items():
        if len(analyses) > 1:
            parts.append(f"## {_escaped(analysis.question or key)}")
        parts += filter(None, _markdown_blocks(analysis))
    return "\n\n".join([*parts, "## Methods", _escaped(methods(analyses))]) + "\n"


def _markdown_blocks(analysis: Analysis) -> Iterator[str]:
    yield _escaped(headline(analysis))
    yield _pipe_table(ranking_rows(analysis))
    yield "\n".join(f"- {_escaped(said)}" for said in [*findings(analysis), *effect_sentences(analysis)])
    for breakdown in analysis.breakdowns:
        yield _escaped(breakdown_sentence(breakdown))
        if breakdown.groups:
            yield from (_pipe_table(breakdown_rows(breakdown)), _escaped(breakdown.note))
    yield _pipe_table(judge_rows(analysis))
    yield from map(_escaped, judge_notes(analysis))


def _pipe_table(table: Rows) -> str:
    header, *rows = (f"| {' | '.join(map(_escaped, row))} |" for row in [table.header, *table.rows])
    return "\n".join([header, "| --- " * len(table.header) + "|", *rows]) if rows else ""


def _escaped(text: str) -> str:
    return MARKDOWN.sub(r"\\\g<0>", printable(text))


FORMATS: dict[str, Callable[[Mapping[str, Analysis], str], str]] = {
    "html": as_html,
    "tex": as_latex,
    "md": as_markdown,
}


def ranking_file(analyses: Mapping[str, Analysis], suffix: str, title: str) -> bytes:
    """The rankings in the format that this suffix names."""
    if suffix not in FORMATS:
        raise UserError(f"A ranking's file name must end in .{', .'.join(FORMATS)}.")
    return FORMATS[suffix](analyses, title).encode()
