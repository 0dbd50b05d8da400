"""The report as LaTeX: its methods paragraph and booktabs tables."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from reports.render.numbers import COEFFICIENTS, coefficient, interval, p_value, percent

SPELLINGS = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "[": "{[}",
    "κ": r"$\kappa$",
    "α": r"$\alpha$",
    "−": "$-$",
    "–": "--",
    "“": "``",
    "”": "''",
    "£": r"\pounds{}",
    "\n": " ",
}
ESCAPES = str.maketrans(SPELLINGS)


def as_latex(report: dict[str, Any]) -> str:
    figures = [("Observed agreement", report["observed_agreement"], percent)]
    figures += [(name, report[key], coefficient) for key, name in COEFFICIENTS.items() if key in report]
    figures += [
        (f"κ for {report['labels'].get(label, label)}", kappa, coefficient)
        for label, kappa in report["label_kappa"].items()
    ]
    simulated = " Includes simulated votes." if report["simulated_votes"] else ""
    parts = [
        "% Needs \\usepackage{booktabs}.\n" + report["methods"].translate(ESCAPES),
        table(
            f"Agreement among workers, with 95% intervals.{simulated}",
            ["Measure", "Items", "Value"],
            ([name, f"{estimate['n']:,}", _cell(estimate, form)] for name, estimate, form in figures),
        ),
        table(
            f"Agreement between raters, with 95% intervals and a test against chance.{simulated}",
            ["Raters", "Items", "Agreement", "Cohen's κ", "p"],
            (
                [
                    f"{pair['first']} and {pair['second']}",
                    f"{pair['kappa']['n']:,}",
                    _cell(pair["agreement"], percent),
                    _cell(pair["kappa"], coefficient),
                    p_value(pair["p"]).removeprefix("= "),
                ]
                for pair in report["rater_pairs"]
            ),
        ),
        table(
            f"Macro-averaged scores.{simulated}",
            ["Rater", "Precision", "Recall", "F1"],
            (
                [
                    f"{s['rater']} against {s['against']}",
                    percent(s["precision"]["value"]),
                    percent(s["recall"]["value"]),
                    _cell(s["f1"], percent),
                ]
                for s in report["scores"]
            ),
        ),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _cell(estimate: dict[str, Any], form: Callable[[float | None], str]) -> str:
    return form(estimate["value"]) + (f" ({span})" if (span := interval(estimate, form)) else "")


def table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A booktabs table, or nothing if there are no rows."""
    head, *body = (" & ".join(cell.translate(ESCAPES) for cell in row) + r" \\" for row in [header, *rows])
    lines = [
        r"\begin{table*}",
        r"\centering\small",
        rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
        r"\toprule",
    ]
    lines += [head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    return "\n".join([*lines, rf"\caption{{{caption.translate(ESCAPES)}}}", r"\end{table*}"]) if body else ""
