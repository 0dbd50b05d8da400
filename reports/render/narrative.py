"""A report's conclusions, and its methods paragraph, in words."""

from collections.abc import Iterator
from typing import Any

from annotation.plurals import counted
from crowds.money import written
from reports.render.numbers import coefficient, p_value, percent, with_interval

Report = dict[str, Any]

# Landis and Koch's words for kappa, by the value up to which each holds.
STRENGTHS = {0.2: "slight", 0.4: "fair", 0.6: "moderate", 0.8: "substantial", 1.01: "almost perfect"}
SOURCES = {
    "link": "through a public link",
    "invited": "by personal invitation",
    "panel": "from a participant panel",
    "prolific": "on Prolific",
    "mturk": "through HITs",
    "import": "on another platform",
}
RULES = {
    "majority": "majority vote",
    "dawid_skene": "Dawid and Skene's model",
    "best": "Turnout's combined model of worker reliability",
}
CHECKS = {
    "check": "hidden check items",
    "practice": "practice items with feedback",
    "quiz": "a qualifying quiz",
}


def headline(report: Report) -> str:
    """One sentence on how well the workers agree."""
    name, key = (
        ("Ordinal α", "krippendorff_alpha_ordinal")
        if report["kind"] == "scale"
        else ("Fleiss' κ", "fleiss_kappa")
    )
    kappa, observed = report[key if key in report else "krippendorff_alpha"], report["observed_agreement"]
    if observed["value"] is None:
        return "No item has two votes yet, so there is no agreement to report."
    who = "Workers"
    if report["simulated_votes"]:
        who = (
            "Simulated workers"
            if report["simulated_votes"] == report["votes"]
            else "Workers, some simulated,"
        )
    matched = f"{who} agree {percent(observed['value'])} of the time"
    if kappa["value"] is None:
        return f"{matched}, but {kappa['reason']}."
    strength = next(word for limit, word in STRENGTHS.items() if kappa["value"] <= limit)
    verdict = (
        f"which is {strength} agreement beyond chance"
        if (kappa["low"] or 0) > 0
        else "which is not clearly above chance"
    )
    return f"{matched}, {verdict}: {name} is {with_interval(kappa)}."


def conclusions(report: Report) -> list[str]:
    """A sentence for each comparison between raters."""
    kinds = {rater["name"]: rater["kind"] for rater in report["raters"]}
    main = [
        p for p in report["rater_pairs"] if kinds[p["first"]] in ("crowd", "truth") and p["agreement"]["n"]
    ]
    tested = [pair for pair in report["model_pairs"] if pair["p"] is not None]
    agreed = (report["krippendorff_alpha"]["low"] or 0) > 0
    return [
        *(against_chance(pair, report["unit"]) for pair in main),
        *map(_model_pair, sorted(tested, key=lambda pair: (pair["p_corrected"], pair["p"]))),
        *(sentence for model in report["models"] for sentence in _model(model, agreed)),
        *_position(report["position_bias"]),
    ]


def against_chance(pair: dict[str, Any], unit: str) -> str:
    """Say how often two raters agree, and whether that beats chance."""
    agreement, p = pair["agreement"], pair["p"]
    found = (
        f"{pair['first']} and {pair['second']} agree on "
        f"{with_interval(agreement, percent)} of {counted(agreement['n'], unit)}"
    )
    if p is None:
        return f"{found}, but one of them always gives the same label."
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


def _position(first: dict[str, Any] | None) -> Iterator[str]:
    """Say whether workers favoured whichever text stood first."""
    if first and first["low"] is not None:
        verdict = "no clear position bias" if first["low"] <= 0.5 <= first["high"] else "a position bias"
        yield f"Workers chose whichever stood first in {with_interval(first, percent)} of votes: {verdict}."


def methods(report: Report) -> str:
    """A paragraph for a paper: how the votes were collected, and how well they agree."""
    if report["observed_agreement"]["value"] is None:
        return collection(report)
    figures = [
        f"Observed agreement was {with_interval(report['observed_agreement'], percent)}",
        f"Fleiss' κ was {with_interval(report['fleiss_kappa'])}",
        f"Krippendorff's α was {with_interval(report['krippendorff_alpha'])}",
    ]
    if ordinal := report.get("krippendorff_alpha_ordinal"):
        figures.append(f"its ordinal form was {with_interval(ordinal)}")
    outcome, unit = report["majority"], report["unit"]
    return (
        f"{collection(report)} {_listed(figures)}; intervals come from a jackknife over {report['resampled_by']}s. "
        f"The votes left {counted(outcome['ties'], unit)} tied"
        + (f" and {outcome['discarded']:,} discarded." if report["discard_label"] else ".")
    )


def collection(facts: Report) -> str:
    """Who voted, on what, for what pay, and what was left out."""
    unit, sources = facts["unit"], [SOURCES.get(crowd, crowd) for crowd in facts["crowds"]]
    recruited = f", recruited {_listed(sources)}" if sources and not facts["simulated_votes"] else ""
    each = (
        f"up to {facts['votes_per_item']} for each, stopping once its label was settled"
        if facts["stop_early"]
        else f"{'most often' if facts['imported'] else 'aiming for'} {facts['votes_per_item']} for each"
    )
    sentences = [
        f"We collected {counted(facts['votes'], 'vote')} on {counted(facts['items'], unit)} ({each}) "
        f"from {counted(facts['workers'], 'worker')}{recruited}."
    ]
    if facts["simulated_votes"]:
        sentences.append(f"Of these votes, {facts['simulated_votes']:,} are simulated.")
    if set(facts["crowds"]) != {"import"}:
        order = ", with each pair in a random order" if unit == "pair" else ""
        sentences.append(
            f"Workers were asked “{facts['question']}”, {counted(facts['items_per_page'], unit)} to a page{order}."
        )
    steps = ["a consent form"] * facts["consent"] + [CHECKS[purpose] for purpose in facts["checks"]]
    sentences += [f"The study included {_listed(steps)}."] if steps else []
    sentences += _pay(facts)
    left_out = [
        f"{count:,} {status}"
        for status in ("excluded", "rejected", "returned", "late")
        if (count := facts[f"{status}_votes"])
    ]
    if facts["excluded_workers"]:
        sentences.append(f"We excluded {counted(facts['excluded_workers'], 'worker')}.")
    if facts["rejected_elsewhere"]:
        sentences.append(
            f"We left out {counted(facts['rejected_elsewhere'], 'rejected assignment')} on import."
        )
    if facts["set_aside"]:
        sentences.append(
            f"We set aside {counted(facts['set_aside'], 'submission')} whose answers could not be used."
        )
    if facts["erased_workers"]:
        sentences.append(f"We erased the data of {counted(facts['erased_workers'], 'worker')}.")
    if left_out:
        sentences.append(f"Votes left out of these figures: {_listed(left_out)}.")
    # Nobody here knows what was taken out of a file before it came.
    elif not any(
        facts[key] for key in ("has_imported_votes", "rejected_elsewhere", "set_aside", "erased_workers")
    ):
        sentences.append("No vote was excluded.")
    discard = (
        f", and an item that anyone called “{facts['labels'][facts['discard_label']]}” was discarded"
        if facts["discard_label"]
        else ""
    )
    sentences.append(f"Labels come from {RULES[facts['method']]}{discard}.")
    if facts["adjudicated"]:
        sentences.append(f"An adjudicator set the final label of {counted(facts['adjudicated'], unit)}.")
    return " ".join(sentences)


def _pay(facts: Report) -> Iterator[str]:
    """Say what each paid crowd was paid, and who could join it."""
    for pay in facts["pay"]:
        reward, wage = (
            amount and written(amount, facts["currency"]) for amount in (pay["reward"], pay["median_wage"])
        )
        median = f", a median of {wage} an hour" if wage else ""
        yield f"Those recruited {SOURCES[pay['crowd']]} were paid {reward} for {counted(pay['pages'], 'page')}{median}."
    needs = [f"to live in {facts['country']}"] * bool(facts["country"])
    needs += [f"to have an approval rate of {facts['min_approval']}% or more"] * bool(facts["min_approval"])
    if facts["pay"] and needs:
        yield f"Paid workers had {_listed(needs)}."


def _listed(parts: list[str]) -> str:
    """Join as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
