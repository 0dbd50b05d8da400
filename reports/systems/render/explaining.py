"""Sentences on what may explain a ranking: length, position, a field, and how well judges give it."""

from agreement.systems.analysis import Analysis
from agreement.systems.explanations import Breakdown, Effect, Judge
from annotation.plurals import counted
from reports.render.numbers import UNDEFINED, coefficient
from reports.systems.render.wording import Scores, printable, some_of


def is_paired(analysis: Analysis) -> bool:
    return analysis.method == "bradley_terry"


def whole_percent(share: float | None) -> str:
    return UNDEFINED if share is None else f"{share:.0%}"


def _wins(effect: Effect) -> str:
    span = f" (95% CI {effect.low:.1%} to {effect.high:.1%})" if effect.low is not None else ""
    return f"wins {effect.value:.1%} of the time{span}"


def _left_out(effect: Effect, why: str) -> str:
    return f" This leaves out {counted(effect.left_out, 'vote')} with {why}." if effect.left_out else ""


def length_sentence(analysis: Analysis) -> str:
    """What twice the length does for an output, or why that cannot be known."""
    effect = analysis.length
    if effect.value is None:
        return f"The effect of length is not known, as {effect.reason}." if effect.reason else ""
    if is_paired(analysis):
        helps = effect.value > 0.5
        figure = f"between equal systems, an output twice as long {_wins(effect)}"
    else:
        helps = (effect.value > 0) != analysis.lower_is_better
        size = Scores(analysis).cell(effect.value, effect.low, effect.high, lead="95% CI ")
        score = "penalty" if analysis.method == "penalty" else "rating"
        figure = f"for the same system and prompt, twice the length changes the {score} by {size}"
    verdict = "Length has no clear effect"
    if effect.found:
        verdict = f"{'Longer' if helps else 'Shorter'} outputs do better"
    return f"{verdict}: {figure}.{_left_out(effect, 'an empty output or no length')}"


def equal_length_sentence(analysis: Analysis) -> str:
    """Whether the order of the scores changes with length held equal."""
    standings = analysis.at_equal_length
    if not standings:
        return ""
    moves = [abs(each.rank - each.plain_rank) for each in standings if each.rank != each.plain_rank]
    if not moves:
        return "With length held equal, the order of the systems stays the same."
    best = standings[0]
    top = f"{best.name} {'still has' if best.plain_rank == best.rank else 'then has'} the best score"
    return printable(
        f"With length held equal, {len(moves):,} of the {len(standings):,} systems change places, "
        f"by at most {max(moves):,}, and {top}."
    )


def position_sentence(analysis: Analysis) -> str:
    """What standing first does for an output, or why that cannot be known. Ratings have nothing to say."""
    effect = analysis.position
    if not is_paired(analysis):
        return ""
    if effect.value is None:
        return f"The effect of position is not known, as {effect.reason}." if effect.reason else ""
    verdict = "Position has no clear effect"
    if effect.found:
        verdict = f"The output shown {'first' if effect.value > 0.5 else 'later'} is favoured"
    left_out = _left_out(effect, "no order on record")
    return f"{verdict}: between equal systems, the one shown first {_wins(effect)}.{left_out}"


def effect_sentences(analysis: Analysis) -> list[str]:
    said = [length_sentence(analysis), equal_length_sentence(analysis), position_sentence(analysis)]
    return [*filter(None, said)]


def breakdown_sentence(breakdown: Breakdown) -> str:
    """Whether any two systems change places between groups, by the corrected tests."""
    if not breakdown.groups:
        return printable(f"There is no breakdown by {breakdown.field}. {breakdown.note}")
    wins: dict[tuple[str, str], str] = {}
    for group in breakdown.groups:
        for pair in group.differing:
            if (elsewhere := wins.get((pair.second, pair.first))) is not None:
                return printable(
                    f"The order depends on {breakdown.field}: {pair.second} is ahead of {pair.first} "
                    f"for “{elsewhere}”, and behind it for “{group.value}”."
                )
            wins.setdefault((pair.first, pair.second), group.value)
    if not wins:
        return printable(f"Within each value of {breakdown.field}, no two systems can be told apart yet.")
    return printable(f"No two systems clearly change places from one value of {breakdown.field} to another.")


def judge_sentence(judge: Judge) -> str:
    """How near a judge comes to the people's ranking."""
    tau = judge.kendall
    if tau.value is None:
        return printable(f"{judge.name} cannot be set against the people's ranking, as {tau.reason}.")
    span = "" if tau.low is None else f" (95% CI {coefficient(tau.low)} to {coefficient(tau.high)})"
    said = (
        f"{judge.name} puts {whole_percent(judge.same_order.value)} of the pairs of systems in the people's "
        f"order: Kendall's τ is {coefficient(tau.value)}{span}."
    )
    if judge.told_apart:
        said += (
            f" Of the {counted(judge.told_apart, 'pair')} that people tell apart, it orders "
            f"{judge.alike:,} alike and reverses {judge.reversed:,}."
        )
    return printable(f"{said} It puts {some_of(judge.top)} first. {judge.note}".strip())
