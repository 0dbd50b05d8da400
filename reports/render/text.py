"""The report for a terminal."""

from typing import Any

from reports.render.numbers import COEFFICIENTS, coefficient, percent, with_interval


def coefficient_lines(summary: dict[str, Any]) -> list[str]:
    """A line for each coefficient, with its interval."""
    rows = {}
    if "mean" in summary:
        rows["Mean"] = with_interval(summary["mean"], _amount)
    if "observed_agreement" in summary:
        rows["Observed agreement"] = with_interval(summary["observed_agreement"], percent)
    names = COEFFICIENTS
    if "krippendorff_alpha_jaccard" in summary:
        names = {key: name for key, name in names.items() if key.startswith("krippendorff")}
        names["krippendorff_alpha"] += ", MASI"
    rows |= {name: with_interval(summary[key]) for key, name in names.items() if key in summary}
    return [f"{name:<28}{figure}" for name, figure in rows.items()]


def _amount(value: float | None) -> str:
    """A number in the researcher's own units, which may be far below 1."""
    return f"{value:.3g}".replace("-", "−") if value and abs(value) < 1 else coefficient(value)


def as_text(report: dict[str, Any]) -> str:
    outcome = report["majority"]
    tally = [f"{row['items']:,} {row['name']}" for row in outcome["labels"]]
    tally += [f"{outcome['ties']:,} tied", f"{outcome['discarded']:,} discarded"]
    lines = [
        "{study}: {votes:,} of {votes_wanted:,} votes, from {workers:,} workers on {items:,} items".format(
            **report
        ),
        report["headline"],
        "",
        *coefficient_lines(report),
        *(
            f"{'At least {agreeing} of {of} agree'.format(**row):<28}{percent(row['at_least'])}"
            for row in report["consensus"][:5]
        ),
        f"{'Labels':<28}{', '.join(tally)}",
        "",
        *report["conclusions"],
    ]
    return "\n".join(lines).strip()
