"""What a report's figures come to, in sentences."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from annotation.plurals import counted
from reports.render.numbers import coefficient, listed, p_value, percent, with_interval

if TYPE_CHECKING:
    from reports.questions import categories
    from reports.questions.base import Measure, Section

# Landis and Koch's words for kappa, by the value up to which each holds.
STRENGTHS = {0.2: "slight", 0.4: "fair", 0.6: "moderate", 0.8: "substantial", 1.01: "almost perfect"}
NO_OVERLAP = "No item has two votes yet, so there is no agreement to report."
OVERLAPS_NAMED, ENOUGH_ITEMS = 4, 10


class LeastAgreement(NamedTuple):
    sentence: str
    key: str | None = None
    # The questions whose intervals overlap that one's.
    overlaps: Sequence[str] = ()


def who_voted(facts: Mapping[str, Any]) -> str:
    """The subject of a headline."""
    if not facts["simulated_votes"]:
        return "Workers"
    return "Simulated workers" if facts["simulated_votes"] == facts["votes"] else "Workers, some simulated,"


def strength(figure: Mapping[str, Any]) -> str:
    """The word for a coefficient, or nothing where it is not clearly above chance."""
    if (figure["low"] or 0) <= 0:
        return ""
    return next(word for limit, word in STRENGTHS.items() if figure["value"] <= limit)


def matching(who: str, observed: Mapping[str, Any], kappa: "Measure", agree: str = "agree") -> str:
    """One sentence on how often the workers give the same label, and how far that is beyond chance."""
    if observed["value"] is None:
        return NO_OVERLAP
    matched = f"{who} {agree} {percent(observed['value'])} of the time"
    if kappa.figure["value"] is None:
        return f"{matched}, but {kappa.figure['reason']}."
    word = strength(kappa.figure)
    verdict = f"{word} agreement beyond chance" if word else "not clearly above chance"
    return f"{matched}, which is {verdict}: {kappa.name} is {kappa.written}."


def comparable(sections: "Sequence[Section]") -> "dict[str, Measure]":
    """By key, each chance-corrected coefficient that has an interval.

    One that rests on a few items is left out where others rest on more, since it would be lowest by luck.
    """
    found = {
        section.key: measure
        for section in sections
        if (measure := section.agreement()) and measure.figure["low"] is not None
    }
    least = min(ENOUGH_ITEMS, max((measure.figure["n"] for measure in found.values()), default=0))
    return {key: measure for key, measure in found.items() if measure.figure["n"] >= least}


def least_agreement(sections: "Sequence[Section]", facts: Mapping[str, Any]) -> LeastAgreement:
    """Which of the comparable questions has the lowest agreement."""
    found = comparable(sections)
    who = who_voted(facts)
    if not found:
        if any(section.agreement() for section in sections):
            return LeastAgreement("Too few items have two votes yet to say where people disagree most.")
        if any(section.lead() for section in sections):
            return LeastAgreement(
                "No question has a coefficient by which to compare them, so see each below."
            )
        return LeastAgreement("All of the answers are written, so there is no agreement to report.")
    key = min(found, key=lambda key: found[key].figure["value"] or 0)
    lowest = found.pop(key)
    figure = f"{lowest.name} is {lowest.written}"
    if not found:
        beyond = " beyond chance" if any(each.lead() and not each.agreement() for each in sections) else ""
        return LeastAgreement(f"Agreement{beyond} can be judged only on “{key}”, where {figure}.")
    overlaps = [k for k, other in found.items() if (other.figure["low"] or 0) <= (lowest.figure["high"] or 0)]
    names = (
        listed([f"“{k}”" for k in overlaps]) if len(overlaps) <= OVERLAPS_NAMED else f"{len(overlaps)} others"
    )
    doubt = (
        f", though its interval overlaps {'those' if overlaps[1:] else 'that'} of {names}" if overlaps else ""
    )
    few = [f"“{s.key}”" for s in sections if s.agreement() and s.key not in (key, *found)]
    left_out = listed(few) if len(few) <= OVERLAPS_NAMED else f"{len(few)} other questions"
    unjudged = f" There are too few answers to judge {left_out}." if few else ""
    return LeastAgreement(f"{who} disagree most on “{key}”, where {figure}{doubt}.{unjudged}", key, overlaps)


def of_labels(figures: "categories.Figures") -> list[str]:
    """A sentence for each comparison between raters' labels."""
    kinds = {rater["name"]: rater["kind"] for rater in figures.raters}
    main = [p for p in figures.rater_pairs if kinds[p["first"]] in ("crowd", "truth") and p["agreement"]["n"]]
    tested = [pair for pair in figures.model_pairs if pair["p"] is not None]
    agreed = (figures.krippendorff_alpha["low"] or 0) > 0
    return [
        *(against_chance(pair, figures.unit) for pair in main),
        *map(_model_pair, sorted(tested, key=lambda pair: (pair["p_corrected"], pair["p"]))),
        *(sentence for model in figures.models for sentence in _model(model, agreed)),
        *_position(figures.position_bias),
    ]


def against_chance(pair: dict[str, Any], unit: str) -> str:
    """Say how often two raters agree, and whether that beats chance."""
    agreement, p = pair["agreement"], pair["p"]
    found = (
        f"{pair['first']} and {pair['second']} agree on "
        f"{with_interval(agreement, percent)} of {counted(agreement['n'], unit)}"
    )
    if p is None:
        cause = (
            "one of them always gives the same label" if pair["chance"] else "they have no label in common"
        )
        return f"{found}, but {cause}."
    clear = (
        p < 0.05
        and agreement["low"] is not None
        and not agreement["low"] <= pair["chance"] <= agreement["high"]
    )
    side = "below" if clear and agreement["value"] < pair["chance"] else "above"
    return f"{found}: {'' if clear else 'not '}clearly {side} chance ({percent(pair['chance'])}, p {p_value(p)})."


def _model_pair(pair: dict[str, Any]) -> str:
    """Say whether one of two models matches a reference more often."""
    lead = pair["difference"]["value"]
    p = f"p {p_value(pair['p_corrected'])}"
    if pair["tests"] > 1:
        p += f", corrected for {pair['tests']} comparisons"
    if pair["p_corrected"] >= 0.05:
        return f"{pair['first']} and {pair['second']} do not clearly differ against {pair['against']} ({p})."
    better, worse = (pair["first"], pair["second"]) if lead > 0 else (pair["second"], pair["first"])
    return (
        f"{better} matches {pair['against']} more often than {worse}, by {100 * abs(lead):.1f} points ({p})."
    )


def _model(model: dict[str, Any], workers_agree: bool) -> Iterator[str]:
    """Say whether a model could stand in for a worker, and whether its confidence follows the crowd."""
    test, follows = model["alt_test"], model["confidence"]
    if test["passes"] and not workers_agree:
        yield (
            f"{model['name']} passes the alternative annotator test, but so could a guess: "
            "the workers do not clearly agree beyond chance."
        )
    elif test["passes"] is not None:
        yield (
            f"{model['name']} {'passes' if test['passes'] else 'fails'} the alternative annotator test: it could "
            f"replace {percent(test['winning_rate'])} of {counted(test['people'], 'worker')}, and 50% is the mark."
        )
    if follows and follows["low"] is not None:
        verdict = (
            "follows"
            if follows["low"] > 0
            else "runs against"
            if follows["high"] < 0
            else "does not clearly follow"
        )
        yield (
            f"The confidence of {model['name']} {verdict} the crowd's split "
            f"(Spearman's ρ {coefficient(follows['value'])})."
        )


def _position(first: Mapping[str, Any] | None) -> Iterator[str]:
    """Say whether workers favoured whichever text stood first."""
    if first and first["low"] is not None:
        verdict = "no clear position bias" if first["low"] <= 0.5 <= first["high"] else "a position bias"
        yield f"Workers chose whichever stood first in {with_interval(first, percent)} of votes: {verdict}."
