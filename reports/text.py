"""The report for a terminal."""

from typing import Any


def figure(estimate: dict[str, Any], form: str = ".2f") -> str:
    return (
        f"undefined ({estimate['reason']})" if estimate["value"] is None else format(estimate["value"], form)
    )


def as_text(report: dict[str, Any]) -> str:
    lines = [
        "{study}: {votes:,} of {votes_wanted:,} votes, from {workers:,} workers on {items:,} items".format(
            **report
        )
    ]
    if report["simulated_votes"]:
        lines.append(f"{report['simulated_votes']:,} of the votes are simulated.")
    majority = report["majority"]
    tally = [f"{row['items']:,} {row['name']}" for row in majority["labels"]]
    tally += [f"{majority['ties']:,} tied", f"{majority['discarded']:,} discarded"]
    lines += [
        "",
        f"Observed agreement: {figure(report['observed_agreement'], '.1%')}",
        f"Fleiss' kappa: {figure(report['fleiss_kappa'])}",
        *("At least {agreeing} of {of} agree: {at_least:.1%}".format(**row) for row in report["consensus"]),
        f"Majority labels: {', '.join(tally)}",
    ]
    for heading, pairs in (("Raters", report["rater_pairs"]), ("Workers", report["worker_pairs"][:10])):
        lines += ["", heading] if pairs else []
        lines += [
            f"  {pair['first']} and {pair['second']}: {figure(pair['agreement'], '.1%')} agreement, "
            f"kappa {figure(pair['kappa'])}, {pair['kappa']['n']:,} items"
            for pair in pairs
        ]
    return "\n".join(lines)
