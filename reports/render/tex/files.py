"""Paragraphs and tables as one file, to be read into a paper."""

from collections.abc import Sequence

from reports.render.tex import scripts
from reports.render.tex.spelling import spelled
from reports.render.tex.tables import LOOSE

NEEDS = "% For \\input in a paper of one or two columns. Needs \\usepackage{booktabs}.\n"
# LaTeX fails with more than 52 floats waiting for a place, and the paper has some of its own.
FLOATS_AT_ONCE = 30


def tex_file(paragraphs: Sequence[str], floats: Sequence[str]) -> str:
    """The paragraphs are plain text. The file's first lines say what it needs."""
    parts = [f"{{{LOOSE}\n{spelled(text)}\\par}}" for text in paragraphs]
    for number, each in enumerate(floats):
        if number and number % FLOATS_AT_ONCE == 0:
            parts.append(r"\clearpage")
        parts.append(each)
    body = "\n\n".join(parts)
    return NEEDS + (scripts.HELP + scripts.DEFINITION if scripts.COMMAND in body else "") + f"\n{body}\n"
