"""What difference between systems a round's planned votes can detect, at what cost, and what more work would give."""

import math
from collections.abc import Iterator

import msgspec

from annotation import sql
from annotation.models import Study
from annotation.questions.ranked import Part, ranked_questions
from annotation.studies.draws import askable_items, items_on
from annotation.studies.quotas import pages_wanted
from annotation.work.seats import first_seats
from reports.figures.progress import pages_to_pay
from tabular.labels import as_number

SHARES = {0.5: "Half", 1: "As planned", 2: "Twice", 4: "Four times"}
# Where no pay is set, the cost is for so many cents or pence an hour.
USUAL_WAGE = 1200
# A number's scale is not known, so its difference is given in percent of that.
PERCENT = (0, 100)
FEW_PROMPTS = 100


class Size(msgspec.Struct, kw_only=True):
    """An amount of work, and what it detects. `cost` is in cents or pence, before a crowd's fees."""

    name: str
    items: int
    votes_per_item: int
    prompts: int
    votes: int
    hours: float
    cost: int
    # In the units of the ranking's scores. None where nothing can be detected.
    difference: float | None
    detects: str

    def briefly(self) -> str:
        """What it detects, for a table under a sentence that gives the scale."""
        return self.detects.partition(" on the scale")[0]


class Plan(msgspec.Struct, kw_only=True):
    question: str
    kind: str
    systems: int
    currency: str
    planned: Size
    sizes: list[Size]
    # What the costs are worked out at.
    pay: str
    assumptions: str
    # What would help most, where that is not more votes.
    advice: str

    def sentence(self) -> str:
        if self.planned.difference is None:
            return "These votes are too few to tell any two systems apart."
        which = "the two systems" if self.systems == 2 else f"two of the {self.systems:,} systems"
        if self.kind in ("comparisons", "rankings"):
            return f"These votes can tell {which} apart if one has {self.planned.detects} against the other."
        return f"These votes can tell {which} apart if they differ by {self.planned.detects}."


def plan_of(study: Study) -> Plan | None:
    """The plan for the first question that ranks systems. Only a dataset of outputs is known to be balanced."""
    columns = study.dataset.columns
    ranked = (
        ranked_questions(study.task, study.task.systems) if columns.made_for and study.task.systems else {}
    )
    if not (parts := next(iter(ranked.values()), None)):
        return None
    question, judging = parts[0]
    systems, prompts = columns.system_count, _prompts_in_order(study)
    # A scale's labels are its points.
    points = judging.scores.values() if judging.scores else map(as_number, question.labels())
    numbers = [float(point) for point in points if point is not None]
    scale = (min(numbers), max(numbers)) if len(set(numbers)) > 1 else PERCENT
    sized = [_size(study, parts, scale, prompts, share) for share in SHARES]
    planned, assumptions = sized[list(SHARES).index(1)]
    pay = (
        "the pay that is set"
        if study.reward
        else f"{USUAL_WAGE // 100} {study.currency} an hour, as no pay is set"
    )
    return Plan(
        question=question.prompt,
        kind=judging.kind,
        systems=systems,
        currency=study.currency,
        planned=planned,
        sizes=[size for size, _ in sized],
        pay=f"Costs are at {pay}, and before a crowd's fees.",
        assumptions=f"{assumptions} Each worker is taken to do about an hour.",
        advice=" ".join(_advice(study, planned, len(set(prompts)))),
    )


def _advice(study: Study, planned: Size, prompts: int) -> Iterator[str]:
    if planned.prompts == prompts and prompts < FEW_PROMPTS:
        yield f"There are only {prompts} prompts. Further prompts would help more than further votes."
    if study.stop_early:
        yield (
            f"As the study stops early, the ranking uses only each item's first {first_seats(study)} votes. "
            "Without that, it would use every vote that is paid for."
        )


def _size(
    study: Study, parts: list[Part], scale: tuple[float, float], prompts: list[str], share: float
) -> tuple[Size, str]:
    """So many times the work, and its assumptions. It goes on further items, and then on more votes for each."""
    from agreement.systems import detectable_difference

    items = min(max(round(study.item_count * share), 1), len(prompts))
    quota = max(round(study.votes_per_item * study.item_count * share / items), study.votes_per_item)
    # Pages outside the overlap keep one vote.
    each = pages_wanted(study) / study.page_count
    votes = round(items * (each + (quota - study.votes_per_item) * study.overlap / 100))
    pages = pages_to_pay(study) * votes / round(study.item_count * each)
    hours = pages * study.items_per_page * study.seconds_per_item / 3600
    judging = parts[0].judging
    found = detectable_difference(
        judging.kind,
        systems=study.dataset.columns.system_count,
        prompts=len(set(prompts[:items])),
        items=items * len(parts),
        votes_per_item=first_seats(study) if study.stop_early else votes / items,
        workers=max(quota, math.ceil(hours)),
        scale=scale,
        shown=len(judging.outputs),
    )
    detects = found.text
    if found.difference is not None and judging.kind == "ratings" and scale is PERCENT:
        detects = f"{found.difference:.0f}% of the scale"
    size = Size(
        name=SHARES[share],
        items=items,
        votes_per_item=quota,
        prompts=len(set(prompts[:items])),
        votes=votes,
        hours=hours,
        cost=round(pages * study.reward if study.reward else hours * USUAL_WAGE),
        difference=found.difference,
        detects=detects,
    )
    return size, found.assumptions


def _prompts_in_order(study: Study) -> list[str]:
    """The prompt of each of the round's items, and then of those that it would grow by."""
    prompts = dict(sql.plain_values(study.dataset.items.all(), "id", "thread"))
    return [prompts[id_] for ids in (items_on(study.work_pages), askable_items(study)) for id_ in sorted(ids)]
