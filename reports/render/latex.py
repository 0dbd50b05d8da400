"""The report as LaTeX: its methods paragraph and booktabs tables."""

from collections.abc import Iterable, Sequence
from typing import Any

from reports.questions import sections_of
from reports.render.numbers import cell, coefficient

SPELLINGS = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "[": "{[}",
    "κ": r"$\kappa$",
    "α": r"$\alpha$",
    "ρ": r"$\rho$",
    "−": "$-$",
    "–": "--",
    "“": "``",
    "”": "''",
    "£": r"\pounds{}",
    "\n": " ",
}
ESCAPES = str.maketrans(SPELLINGS)


def as_latex(report: dict[str, Any]) -> str:
    sections = sections_of(report)
    simulated = " Includes simulated votes." if report["simulated_votes"] else ""
    parts = ["% Needs \\usepackage{booktabs}.\n" + report["methods"].translate(ESCAPES)]
    if len(sections) > 1:
        rows = [
            [section.key, f"{section.answered:,}", measure.name, cell(measure.figure, coefficient)]
            for section in sections
            if (measure := section.agreement())
        ]
        caption = f"Agreement beyond chance on each question, with 95% intervals.{simulated}"
        parts.append(table(caption, ["Question", "Answers", "Coefficient", "Value"], rows))
    for section in sections:
        about = f"“{section.question}” " if len(sections) > 1 else ""
        parts += [said.translate(ESCAPES) for said in section.waiting()]
        parts += [
            table(about + each.caption + simulated, each.header, each.rows) for each in section.tables()
        ]
    return "\n\n".join(filter(None, parts)) + "\n"


def table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A booktabs table, or nothing if there are no rows."""
    head, *body = (" & ".join(text.translate(ESCAPES) for text in row) + r" \\" for row in [header, *rows])
    lines = [
        r"\begin{table*}",
        r"\centering\small",
        rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
        r"\toprule",
    ]
    lines += [head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    return "\n".join([*lines, rf"\caption{{{caption.translate(ESCAPES)}}}", r"\end{table*}"]) if body else ""
