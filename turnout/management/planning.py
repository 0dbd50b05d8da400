"""A study's plan, as lines for a terminal."""

from crowds.money import written
from reports.figures.plan import Plan

HEADER = ("", "items", "votes each", "prompts", "hours", "cost", "detects")


def plan_lines(plan: Plan) -> list[str]:
    rows = [HEADER] + [
        (
            size.name,
            f"{size.items:,}",
            f"{size.votes_per_item:,}",
            f"{size.prompts:,}",
            f"{size.hours:,.1f}",
            written(size.cost, plan.currency),
            size.briefly(),
        )
        for size in plan.sizes
    ]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    table = [
        "  ".join([name.ljust(first), *map(str.rjust, figures, widths), detects])
        for name, *figures, detects in rows
    ]
    return [plan.sentence(), *table, *filter(None, [plan.advice]), plan.pay, plan.assumptions]
