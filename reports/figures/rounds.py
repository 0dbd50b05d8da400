"""A study's rounds side by side, and which of them a report's full figures are of."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from annotation.models import Round, Study
from annotation.studies.pooling import in_words
from annotation.studies.scopes import pools
from errors import UserError

if TYPE_CHECKING:
    from reports.questions.base import Measure

Numbers = tuple[int, ...]
Row = dict[str, Any]


def reported_scopes(study: Study) -> list[Numbers]:
    """What has a report of its own: each round, and each pool of several."""
    if study.round == 1:
        return [(1,)]
    return [*((number,) for number in range(1, study.round + 1)), *(p for p in pools(study) if len(p) > 1)]


def rounds_key(numbers: Sequence[int]) -> str:
    """What `--round` and `?round=` take."""
    return ",".join(map(str, numbers))


def selected_rounds(rounds: Sequence[Round]) -> dict[int, str]:
    """By number, the draw of each round whose items were picked out, and so are no sample of the study's."""
    found: dict[int, str] = {}
    for each in rounds:
        if each.draw in (Round.Draw.DISPUTED, Round.Draw.CHOSEN):
            found[each.number] = each.draw
        elif each.draw == Round.Draw.SAME and each.number - 1 in found:
            found[each.number] = found[each.number - 1]
    return found


def by_round(study: Study, gists: Mapping[Numbers, Row]) -> Row:
    """The keys `rounds` and `pools`, from the `gist` of each of `reported_scopes`."""
    rounds = list(study.rounds.all())
    selected = selected_rounds(rounds)

    def row(numbers: Numbers) -> Row:
        selection = next((selected[number] for number in numbers if number in selected), "")
        return {"rounds": list(numbers), "selection": selection, **gists[numbers]}

    return {
        "rounds": [
            {"number": r.number, "draw": r.draw, "pool": r.pool, "in_final_labels": r.in_final_labels}
            | row((r.number,))
            for r in rounds
        ],
        "pools": [row(numbers) for numbers in gists if len(numbers) > 1],
    }


def gist(facts: Row, leads: "Mapping[str, Measure | None]") -> Row:
    """What the table of rounds says of a round or pool. `leads` has each question's coefficient."""
    counts = ("items", "votes", "simulated_votes", "workers", "quotas", "instructions_versions")
    return {
        "name": in_words(facts["shown_rounds"]).capitalize(),
        "key": rounds_key(facts["shown_rounds"]),
        **{name: facts[name] for name in counts},
        "agreement": {
            key: {"name": lead.name, "form": lead.form, **lead.figure} for key, lead in leads.items() if lead
        },
    }


def main_scope(overview: Row) -> Numbers:
    """The rounds that stand for the study: the latest pool that has votes and was not picked by its outcome."""
    pooled = {number for pool in overview["pools"] for number in pool["rounds"]}
    rows = [*overview["pools"], *(row for row in overview["rounds"] if row["number"] not in pooled)]
    # A round that is left out of the final labels is still a fair sample, and so may stand for the study.
    best = max(rows, key=lambda row: (row["votes"] > 0, not row["selection"], row["rounds"][-1]))
    return tuple(best["rounds"])


def chosen_report(reports: Sequence[Row], wanted: str | int | None) -> Row:
    """Of a study's reports, that of the round or pool which a user names, or else the main one, the first."""
    if wanted is None or wanted == "":
        return reports[0]
    by_key = {rounds_key(report["shown_rounds"]): report for report in reports}
    if found := by_key.get(str(wanted).replace(" ", "")):
        return found
    keys = sorted(by_key, key=lambda key: ("," in key, len(key), key))
    raise UserError(
        f"{reports[0]['study']} has no round or pool “{str(wanted)[:20]}”: choose {' or '.join(keys)}."
    )
