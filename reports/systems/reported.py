"""The rankings in a report as JSON has it, for each form of the report.

The renderers load pandas, so each function imports its own, and only for a study that has a ranking.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import msgspec

from annotation.models import Study
from reports.figures.rounds import rounds_key

if TYPE_CHECKING:
    from agreement.systems.analysis import Analysis

Report = Mapping[str, Any]


def analyses_in(report: Report) -> "dict[str, Analysis]":
    """By question key, each ranking."""
    if not (found := _parts(report, "ranking")):
        return {}
    from agreement.systems.analysis import Analysis

    return {key: msgspec.convert(ranking, Analysis) for key, ranking in found.items()}


def unranked(report: Report) -> list[str]:
    """A sentence for each question that is about systems, and has no ranking."""
    is_alone = len(report["questions"]) == 1
    return [
        f"The systems are not ranked{'' if is_alone else f' on “{key}”'}. {reason}"
        for key, reason in _parts(report, "not_ranked").items()
    ]


def leader_in(report: Report) -> str:
    """The system that is shown to be ahead of all others on every question, if there is one."""
    ranked = [ranking["systems"] for ranking in _parts(report, "ranking").values()]
    leaders = {each[0]["name"] if each[1:] and each[0]["rank_high"] == 1 else "" for each in ranked}
    return leaders.pop() if len(leaders) == 1 and not report["selection"] else ""


def as_json(analyses: "Mapping[str, Analysis]") -> dict[str, Any]:
    """The first ranking, and under `questions` all of them."""
    questions = msgspec.to_builtins(dict(analyses))
    return next(iter(questions.values())) | {"questions": questions}


def with_breakdown(report: Report, study: Study, field: str) -> Report:
    """The report with its rankings worked out anew, and broken down by one more field."""
    from reports.systems.rankings import study_rankings

    if not _parts(report, "ranking"):
        return report
    analyses = msgspec.to_builtins(study_rankings(study, by=[field], rounds=rounds_key(study.round_numbers)))
    questions = {
        key: section | ({"ranking": analyses[key]} if key in analyses else {})
        for key, section in report["questions"].items()
    }
    return {**report, "questions": questions}


def charts(report: Report) -> Any:
    """What templates/report/systems/rankings.html takes."""
    if not (analyses := analyses_in(report)):
        return []
    from reports.systems.render.charts import laid_out

    return laid_out(analyses)


def lines(report: Report) -> list[str]:
    """What leads the terminal's report."""
    said = unranked(report)
    if analyses := analyses_in(report):
        from reports.systems.render.text import as_text

        said.insert(0, as_text(analyses))
    return ["", *said, ""] if said else []


def tables(report: Report) -> list[str]:
    """The floats that lead its LaTeX."""
    if not (analyses := analyses_in(report)):
        return []
    from reports.systems.render import latex

    return latex.tables(analyses)


def methods(report: Report) -> str:
    """Its part of the methods paragraph."""
    if not (analyses := analyses_in(report)):
        return ""
    from reports.systems.render import methods

    return methods.methods(analyses)


def _parts(report: Report, name: str) -> dict[str, Any]:
    return {key: section[name] for key, section in report["questions"].items() if name in section}
