"""What a ranking shows, in sentences. A difference is claimed only where its corrected test supports it."""

from agreement.systems.analysis import Analysis
from agreement.systems.results import Comparison
from annotation.plurals import counted
from reports.render.numbers import p_value
from reports.systems.render.wording import Scores, printable, some_of

OVERLAP = (
    "Two systems can differ though their intervals overlap, as {0.first} and {0.second} do: each pair is "
    "tested on its own difference, which is often better known than either score."
)


def headline(analysis: Analysis) -> str:
    """The one sentence that answers which system is better."""
    verdict = printable(_verdict(analysis))
    if not analysis.simulated_votes:
        return verdict
    return f"On {'simulated' if analysis.simulated_votes >= analysis.votes else 'partly simulated'} votes: {verdict}"


def _verdict(analysis: Analysis) -> str:
    if len(analysis.systems) < 2:
        return "A ranking needs votes on at least two systems."
    top, *others = (system.name for system in analysis.systems)
    own = {pair.second: pair for pair in analysis.comparisons if pair.first == top}
    level = [name for name in others if not (name in own and own[name].differ)]
    if not level:
        if len(others) == 1:
            return f"{top} is better than {others[0]}."
        return f"{top} is the best of the {len(others) + 1:,} systems: it is ahead of each of the others."
    if not any(pair.differ for pair in analysis.comparisons):
        return _none_apart(analysis, own.get(others[0]))
    if any(pair.difference is None and pair.p is None for pair in own.values()):
        return (
            f"No system can be called the best, as not all can be set against each other. {_tally(analysis)}"
        )
    ahead = len(others) - len(level)
    stands = "comes first" if analysis.systems[0].score is None else "has the best score"
    if not ahead:
        return f"{top} {stands}, but cannot yet be told apart from any other system. {_tally(analysis)}"
    behind = some_of([name for name in others if name not in level])
    if ahead > 2:
        behind = f"{ahead:,} of the other {len(others):,} systems"
    return f"{top} {stands} and is ahead of {behind}, but cannot yet be told apart from {some_of(level)}."


def _none_apart(analysis: Analysis, top_two: Comparison | None) -> str:
    first, second, *rest = (system.name for system in analysis.systems)
    said = (
        "No two systems can be told apart yet" if rest else f"{first} and {second} cannot be told apart yet"
    )
    if top_two and top_two.more_prompts:
        them = f"the top two, {first} and {second}," if rest else "them"
        return f"{said}, and {_more(top_two.more_prompts)} would part {them} if their difference held."
    return f"{said}."


def _more(prompts: int) -> str:
    return f"about {counted(prompts, 'more prompt')}"


def _tally(analysis: Analysis) -> str:
    pairs, apart = len(analysis.comparisons), sum(pair.differ for pair in analysis.comparisons)
    if apart == pairs:
        return f"All {pairs:,} pairs of systems differ."
    return f"Of the {pairs:,} pairs of systems, {apart:,} {'differs' if apart == 1 else 'differ'}."


def findings(analysis: Analysis) -> list[str]:
    """What a reader needs after the headline: the top two, the pairs, and the ranking's own notes."""
    said = [_top_two(analysis)]
    is_parted = len(analysis.systems) > 2 and any(pair.differ for pair in analysis.comparisons)
    if is_parted and _tally(analysis) not in _verdict(analysis):
        said.append(_tally(analysis))
    return [printable(sentence) for sentence in [*said, *analysis.notes] if sentence]


def _top_two(analysis: Analysis) -> str:
    names = [system.name for system in analysis.systems[:2]]
    pair = next((pair for pair in analysis.comparisons if [pair.first, pair.second] == names), None)
    if pair is None or pair.difference is None:
        return ""
    if abs(pair.difference) < 1e-9:
        return f"{pair.first} and {pair.second} have the same score."
    gap = Scores(analysis).cell(*lead(analysis, pair), lead="95% CI ")
    if pair.p_corrected is not None:
        corrected = "corrected " if len(analysis.comparisons) > 1 else ""
        gap = f"{gap}, {corrected}p {p_value(pair.p_corrected)}"
    said = f"The scores put {pair.first} before {pair.second} by {gap}."
    # Where no pair differs, the headline has said this.
    if pair.more_prompts and any(each.differ for each in analysis.comparisons):
        return f"{said} If that held, {_more(pair.more_prompts)} would part them."
    return f"{said} {pair.reason or ''}".strip()


def lead(analysis: Analysis, pair: Comparison) -> tuple[float | None, float | None, float | None]:
    """By how much the first of a pair is better, with its interval. It is positive though lower be better."""
    if not analysis.lower_is_better:
        return pair.difference, pair.low, pair.high
    value, low, high = (None if each is None else -each for each in (pair.difference, pair.high, pair.low))
    return value, low, high


def overlap_note(analysis: Analysis) -> str:
    """Why two systems differ whose intervals overlap, if any do."""
    spans = {
        system.name: (system.low, system.high)
        for system in analysis.systems
        if system.low is not None and system.high is not None
    }
    for pair in analysis.comparisons:
        if pair.differ and pair.first in spans and pair.second in spans:
            lows, highs = zip(spans[pair.first], spans[pair.second], strict=True)
            if max(lows) < min(highs):
                return printable(OVERLAP.format(pair))
    return ""
