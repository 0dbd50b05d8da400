"""The report as LaTeX: its methods paragraph and booktabs tables."""

from collections.abc import Iterator
from typing import Any

from annotation.studies.pooling import in_words
from reports.questions import sections_of
from reports.render.final_labels import OUTCOMES
from reports.render.numbers import cell, coefficient
from reports.render.rounds import ROUNDS_HEADER, as_rows, caution, selection_note
from reports.render.tex.files import tex_file
from reports.render.tex.tables import floats
from reports.systems import reported

SIMULATED = "Includes simulated votes."


def as_latex(report: dict[str, Any]) -> str:
    sections = sections_of(report)
    scope = f"The votes are those of {in_words(report['shown_rounds'])}." if report["rounds"][1:] else ""
    notes = _said(scope, caution(report), SIMULATED if report["simulated_votes"] else "")
    tables = [*reported.tables(report), *_across_rounds(report)]
    if len(sections) > 1:
        rows = [
            [section.key, f"{section.answered:,}", measure.name, cell(measure.figure, coefficient)]
            for section in sections
            if (measure := section.agreement())
        ]
        caption = "Agreement beyond chance on each question, with 95% intervals."
        tables += floats(caption, ["Question", "Answers", "Coefficient", "Value"], rows, notes)
    for section in sections:
        about = f"“{section.question}” " if len(sections) > 1 else ""
        for each in section.tables():
            tables += floats(about + each.caption, each.header, each.rows, notes)
    return tex_file([report["methods"], *(said for each in sections for said in each.waiting())], tables)


def _across_rounds(report: dict[str, Any]) -> Iterator[str]:
    """The tables of agreement by round and of the final labels, where the study has those."""
    simulated = SIMULATED if any(row["simulated_votes"] for row in report["rounds"]) else ""
    notes = _said(selection_note(report), simulated)
    header, rows, of = ROUNDS_HEADER, as_rows(report), ""
    # One coefficient of one question is named in the caption, so that the table fits a column.
    if len(measures := {(key, name) for *_, key, name, _ in rows if key}) == 1:
        of = f" ({measures.pop()[1]})"
        header, *rows = ([*row[:3], row[-1]] for row in [header, *rows])
    yield from floats(f"Agreement by round{of}, with 95% intervals.", header, rows, notes)
    for key, counts in report["final_labels"].items():
        rows = [[counts["names"][label], f"{items:,}"] for label, items in counts["labels"].items()]
        others = [f"{counts[name]:,} {words}" for name, words in OUTCOMES.items() if counts[name]]
        about = f" for “{key}”" if len(report["final_labels"]) > 1 else ""
        caption = f"The final labels{about}: {', '.join(others)}."
        yield from floats(caption, ["Label", f"{report['unit'].title()}s"], rows, simulated)


def _said(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
