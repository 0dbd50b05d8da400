"""Rankings as booktabs tables for a two-column paper."""

from collections.abc import Iterator, Mapping

from agreement.systems.analysis import Analysis
from reports.render.numbers import UNDEFINED, listed
from reports.render.tex.tables import floats
from reports.systems.render.tables import judge_notes, judge_rows, ranking_rows
from reports.systems.render.wording import Scores, basis, direction, printable, rank_range, score_name

RANKS = "A range of ranks holds for all the systems at once, with 95% confidence."
JUDGES = (
    "How well each judge gives the people's ranking{about}, with 95% intervals over prompts. "
    "“Same order” is the share of pairs of systems. “Alike / reversed” counts only the pairs that people tell "
    "apart."
)
# With more, the scores of one row would no longer fit across a page.
SIDE_BY_SIDE = 4
# A caption cannot run on to another page.
MOST_NOTES = 6


def tables(analyses: Mapping[str, Analysis]) -> list[str]:
    """The floats: each ranking with its intervals, the questions side by side, and the judges."""
    found = [*_side_by_side(analyses)]
    for key, analysis in analyses.items():
        about = f" on “{printable(key)}”" if len(analyses) > 1 else ""
        header, rows = ranking_rows(analysis)
        caption = (
            f"Systems{about} by {score_name(analysis)} ({direction(analysis)}), with 95% intervals, "
            f"from {basis(analysis)}."
        )
        notes = " ".join([RANKS, *map(printable, analysis.notes[:MOST_NOTES]), _simulated(analysis)])
        found += floats(caption, [header[0], "Score", header[2]], rows, notes)
        found += floats(
            JUDGES.format(about=about),
            *judge_rows(analysis),
            " ".join([*judge_notes(analysis)[:MOST_NOTES], _simulated(analysis)]),
        )
    return found


def _side_by_side(analyses: Mapping[str, Analysis]) -> Iterator[str]:
    """One table of several questions' scores and ranks, in the order of the first."""
    keys = [key for key, analysis in analyses.items() if analysis.systems]
    for start in range(0, len(keys) - 1, SIDE_BY_SIDE):
        part = {key: analyses[key] for key in keys[start : start + SIDE_BY_SIDE]}
        columns = [_cells(analysis) for analysis in part.values()]
        names = dict.fromkeys(name for column in columns for name in column)
        rows = [[printable(name), *(column.get(name, UNDEFINED) for column in columns)] for name in names]
        measures = dict.fromkeys(f"{score_name(each)} ({direction(each)})" for each in part.values())
        header = [
            printable(key) + (" (lower is better)" if each.lower_is_better and len(measures) > 1 else "")
            for key, each in part.items()
        ]
        caption = f"Systems on each question: {listed(list(measures))}, with the range of ranks in brackets."
        yield from floats(caption, ["System", *header], rows, f"{RANKS} {_simulated(*part.values())}")


def _cells(analysis: Analysis) -> dict[str, str]:
    scores = Scores(analysis)
    return {each.name: f"{scores.figure(each.score)} ({rank_range(each)})" for each in analysis.systems}


def _simulated(*analyses: Analysis) -> str:
    return "Includes simulated votes." if any(each.simulated_votes for each in analyses) else ""
