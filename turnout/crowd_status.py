"""How the commands that talk to paid crowds finish: with a sync, and an account of where things stand."""

from collections.abc import Sequence

from crowds.models import Publication
from crowds.money import written
from crowds.publishing import status_of
from crowds.syncing import sync_now
from jobs.progress import Progress
from turnout.command import Result


def after_sync(
    publications: Sequence[Publication], progress: Progress, thorough: bool = False, sync: bool = True
) -> Result:
    """Sync the publications, and return the status of each, with totals."""
    for publication in publications if sync else []:
        sync_now(publication, progress, thorough)
    crowds = [status_of(publication) for publication in publications]
    totals = {name: sum(crowd[name] for crowd in crowds) for name in ("published", "cost", "paid", "failed")}
    return {**totals, "crowds": crowds}


def describe_status(result: Result) -> str:
    lines = []
    for crowd in result["crowds"]:
        paid, cost, budget = (written(crowd[name], crowd["currency"]) for name in ("paid", "cost", "budget"))
        work = [f"{count:,} {status}" for status, count in crowd["submissions"].items()]
        lines += [
            f"{crowd['crowd']} at {crowd['endpoint']}: {crowd['state']}, {crowd['published']:,} published",
            f"  Work: {', '.join(work) or 'none yet'}; {crowd['open_places']:,} places open",
            f"  Money: {paid} paid, {cost} committed, of a budget of {budget}",
        ]
        if crowd["remote_state"]:
            lines.append(f"  The crowd has it as {crowd['remote_state'].lower()}")
        if crowd["state"] != crowd["asked_state"]:
            lines.append("  It may still be recruiting: `turnout serve` keeps trying, as does `turnout sync`")
        if crowd["median_wage"] is not None:
            lines.append(f"  Median wage: {written(crowd['median_wage'], crowd['currency'])} an hour")
        counts = {
            "set aside": "set_aside",
            "not yet confirmed by the crowd": "unsettled",
            "refused": "failed",
        }
        lines += [f"  {crowd[key]:,} {words}" for words, key in counts.items() if crowd[key]]
        lines += [f"  Problem: {problem}" for problem in crowd["problems"]]
    return "\n".join(lines)
