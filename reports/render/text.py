"""The report for a terminal."""

import re
from typing import Any

from annotation.plurals import counted
from annotation.studies.pooling import in_words
from reports.questions import sections_of
from reports.render.final_labels import final_sentences
from reports.render.numbers import COEFFICIENTS, amount, percent, with_interval
from reports.render.rounds import ROUNDS_HEADER, as_rows, selection_note, versions_sentence
from reports.systems import reported

CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def coefficient_lines(summary: dict[str, Any]) -> list[str]:
    """A line for each coefficient, with its interval."""
    rows = {}
    if "mean" in summary:
        rows["Mean"] = with_interval(summary["mean"], amount)
    if "observed_agreement" in summary:
        rows["Observed agreement"] = with_interval(summary["observed_agreement"], percent)
    names = COEFFICIENTS
    if "krippendorff_alpha_jaccard" in summary:
        names = {key: name for key, name in names.items() if key.startswith("krippendorff")}
        names["krippendorff_alpha"] += ", MASI"
    rows |= {name: with_interval(summary[key]) for key, name in names.items() if key in summary}
    return [f"{name:<28}{figure}" for name, figure in rows.items()]


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def as_text(report: dict[str, Any]) -> str:
    sections = sections_of(report)
    lines = [
        f"{report['study']}: {report['votes']:,} of {counted(report['votes_wanted'], 'vote')}, "
        f"from {counted(report['workers'], 'worker')} on {counted(report['items'], 'item')}",
        *reported.lines(report),
        report["headline"],
    ]
    if by_round := as_rows(report):
        lines[1:1] = [f"These figures are of {in_words(report['shown_rounds'])}."]
        lines += ["", *_aligned([ROUNDS_HEADER, *by_round]), *filter(None, [selection_note(report)])]
    if revised := versions_sentence(report):
        lines.append(revised)
    for section in sections:
        lines.append("")
        if len(sections) > 1:
            lines += [f"{section.key} ({section.type}): {section.question}", section.headline]
        rows = section.lines()
        if section.answered < report["votes"]:
            shown = (
                f"{section.asked:,} times, answered {section.answered:,}, left blank {section.left_blank:,}"
            )
            rows.insert(0, ("Asked", shown))
        lines += [f"{name:<27} {figure}" for name, figure in rows]
        lines += ["", *section.conclusions] if section.conclusions else []
    if final := list(final_sentences(report)):
        lines += ["", *final]
    for name, survey in report["surveys"].items():
        lines += ["", f"{name}: sent by {survey['workers']:,}"]
        for key, question in survey["questions"].items():
            counts = [f"{row['name']}: {row['count']:,}" for row in question["distribution"] if row["count"]]
            lines.append(f"{key:<27} " + ("; ".join(counts) or f"{question['answered']:,} answered"))
    # Workers wrote some of this, and a terminal would obey their control characters.
    return CONTROLS.sub("", "\n".join(lines)).strip()
