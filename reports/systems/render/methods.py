"""A paragraph for a paper on how systems were ranked."""

from collections.abc import Callable, Iterator, Mapping

from agreement.systems import MQM_WEIGHTS
from agreement.systems.analysis import Analysis
from reports.render.numbers import capitalised, listed
from reports.systems.render.explaining import is_paired
from reports.systems.render.wording import basis, printable

SCORING = {
    "mean": "a system's score is its mean rating, with no adjustment for workers",
    "adjusted_mean": (
        "a system's score is its mean rating adjusted for harsh and lenient workers and for hard and easy "
        "prompts, by a linear mixed model with random intercepts for each"
    ),
    "bradley_terry": (
        "scores are those of a Bradley–Terry model, fitted by maximum likelihood and given as natural "
        "logarithms centred on zero, with a tie counted as half a win for each side"
    ),
    "penalty": (
        "a system's score is its mean error penalty per output (lower is better), averaged first over the "
        "workers who marked an output and not adjusted for their harshness"
    ),
}
PAIRS = (
    "Each two systems were compared by a two-sided t-test of their difference, with Holm's correction over a "
    "question's pairs at the 5% level; a system's range of ranks is what the significant differences leave open."
)
SIGN_TESTS = "Where a difference had no finite estimate, a sign test took the t-test's place."
GROUPS = "Within the groups of a breakdown, p-values were also Bonferroni-corrected for the number of groups."
JUDGES = (
    "The verdicts of {names} have no part in the ranking. Their system scores "
    "were compared with the people's, on the prompts and systems that both had judged, by Kendall's τ-b, "
    "Spearman's ρ and the share of pairs in the same order; intervals come from redrawing both sets of scores "
    "from their jackknife covariance over prompts, and allow for the pull of noise towards zero."
)


def methods(analyses: Mapping[str, Analysis]) -> str:
    """One paragraph on all the questions' rankings. What they have in common is said once."""
    ranked = {key: analysis for key, analysis in analyses.items() if analysis.systems}
    every = ranked.values()
    said = [sentence for part in (_votes, _scoring, _intervals) for sentence in _by_question(ranked, part)]
    if any(pair.p is not None for each in every for pair in each.comparisons):
        said.append(PAIRS)
    if any(pair.p is not None and pair.difference is None for each in every for pair in each.comparisons):
        said.append(SIGN_TESTS)
    said += _by_question(ranked, _effects)
    if any(breakdown.groups for each in every for breakdown in each.breakdowns):
        said.append(GROUPS)
    if names := dict.fromkeys(judge.name for each in every for judge in each.judges):
        said.append(JUDGES.format(names=listed(list(names))))
    return printable(" ".join(said))


def _by_question(analyses: Mapping[str, Analysis], clause: Callable[[Analysis], str]) -> Iterator[str]:
    """A sentence for each different clause, which names its questions unless it holds for all."""
    keys: dict[str, list[str]] = {}
    for key, analysis in analyses.items():
        keys.setdefault(clause(analysis), []).append(f"“{key}”")
    for said, named in keys.items():
        if said:
            yield f"{capitalised(said)}." if len(keys) == 1 else f"For {listed(named)}, {said}."


def _votes(analysis: Analysis) -> str:
    count = len(analysis.systems)
    said = f"we {f'ranked {count:,} systems' if count > 1 else 'scored one system'} from {basis(analysis)}"
    if not analysis.simulated_votes:
        return said
    share = "all" if analysis.simulated_votes >= analysis.votes else f"{analysis.simulated_votes:,}"
    return f"{said}; {share} of the votes were simulated"


def _scoring(analysis: Analysis) -> str:
    said = SCORING[analysis.method]
    if analysis.kind == "rankings":
        return f"each ranking was split into its pairs, and {said}"
    if analysis.kind == "errors":
        return f"{said}; {_weights(analysis.weights)}"
    return f"{said} (lower is better)" if analysis.lower_is_better else said


def _weights(own: Mapping[str, float]) -> str:
    def written(weights: Mapping[str, float]) -> str:
        return listed([f"{name} {weight:g}" for name, weight in weights.items()])

    costly = {name: weight for name, weight in MQM_WEIGHTS.items() if weight}
    usual = f"MQM's weights ({written(costly)})"
    return f"errors were weighted {written(own)}, and otherwise by {usual}" if own else f"errors had {usual}"


def _intervals(analysis: Analysis) -> str:
    if all(system.low is None for system in analysis.systems):
        return ""
    if analysis.sampled == ["votes"]:
        return "the 95% intervals treat the votes as independent"
    kind = "two-way cluster-robust" if len(analysis.sampled) > 1 else "cluster-robust"
    only = "both" if len(analysis.sampled) > 1 else "only"
    return (
        f"the 95% intervals treat {only} {listed(analysis.sampled)} as sampled, by {kind} standard errors with "
        "a small-sample correction, partly pooled over systems"
    )


def _effects(analysis: Analysis) -> str:
    effects = (
        ("the logarithm of an output's length", analysis.length),
        ("its position on the screen", analysis.position),
    )
    known = [name for name, effect in effects if effect.value is not None]
    if not known:
        return ""
    model = "the Bradley–Terry model" if is_paired(analysis) else "a mixed model of the scores"
    names = listed(known) if analysis.length.value is not None else "an output's position on the screen"
    return (
        f"in a separate analysis, {names} entered {model} as {'covariates' if known[1:] else 'a covariate'}"
    )
