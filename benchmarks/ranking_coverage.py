"""How often the intervals of rankings hold the truth, and how often equal systems are said to differ.

python -m benchmarks.ranking_coverage [coverage] [equal] [leniency] [power] [few] [--studies N]
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd

from agreement.systems import detectable_difference, rank, ratings
from benchmarks.system_votes import Design, simulate

KINDS = ("ratings", "errors", "comparisons", "rankings")
# Each is tried with every kind of vote. The method's constants were chosen on other designs.
DESIGNS = {
    "2 systems, 50 prompts, 20 workers, 1 vote": Design("", 2, 50, 20, votes=1, by_worker=0.3),
    "2 systems, 30 prompts, 3 workers": Design("", 2, 30, 3, by_worker=0.2),
    "3 systems, 13 prompts, 300 workers, 5 votes": Design("", 3, 13, 300, votes=5, by_prompt=0.8),
    "4 systems, 500 prompts, 60 workers, 1 vote": Design("", 4, 500, 60, votes=1, by_worker=0.2, items=2),
    "6 systems, 40 prompts, 25 workers, no effects": Design("", 6, 40, 25, by_prompt=0, leniency=0),
    "8 systems, 100 prompts, 3 workers": Design("", 8, 100, 3, by_worker=0.25, items=4),
    "10 unlike systems, 20 prompts, 50 workers": Design(
        "", 10, 20, 50, by_worker=0.2, unlike=0.6, uneven=1.5
    ),
    "60 systems, 13 prompts, 120 workers": Design("", 60, 13, 120, by_worker=0.2),
}


def held(design: Design, studies: int, random: np.random.Generator) -> tuple[float, float]:
    """The shares of the intervals of scores, and of differences, that hold the truth."""
    scores, gaps = [], []
    for _ in range(studies):
        judgments, true = simulate(design, random)
        ranking = rank(judgments)
        if any(system.score is None for system in ranking.systems):
            continue
        scores += [s.low <= true[int(s.name)] <= s.high for s in ranking.systems]
        gaps += [c.low <= true[int(c.first)] - true[int(c.second)] <= c.high for c in ranking.comparisons]
    return float(np.mean(scores)), float(np.mean(gaps))


def false_claims(design: Design, studies: int, random: np.random.Generator) -> float:
    """The share of studies of equal systems in which any two are said to differ."""
    equal = replace(design, apart=0, unlike=0)
    rankings = (rank(simulate(equal, random)[0]) for _ in range(studies))
    return float(np.mean([any(pair.differ for pair in ranking.comparisons) for ranking in rankings]))


def leniency_bias(each: int, studies: int, random: np.random.Generator) -> tuple[float, float]:
    """The mean gap between two equal systems, plain and adjusted, where harsh workers mostly rate the first."""
    gaps = []
    for _ in range(studies):
        worker = np.repeat(np.arange(600 // each), each)
        leniency = random.normal(0, 0.7, 600 // each)[worker]
        system = (random.random(600) < np.where(leniency > 0, 0.8, 0.2)).astype(int)
        score = 3 + leniency + random.normal(0, 0.7, 600)
        frame = pd.DataFrame({"system": system, "worker": worker, "prompt": random.integers(100, size=600)})
        adjusted = {s.name: s.score for s in rank(ratings(frame.assign(score=score))).systems}
        gaps.append((score[system == 1].mean() - score[system == 0].mean(), adjusted["1"] - adjusted["0"]))
    plain, found = np.mean(gaps, axis=0)
    return float(plain), float(found)


def power(design: Design, studies: int, random: np.random.Generator) -> tuple[str, float]:
    """What a plan says that it can detect, and how often two systems that far apart are then parted."""
    items = design.prompts * (design.items if design.kind in KINDS[2:] else design.systems)
    plan = detectable_difference(
        design.kind,
        systems=design.systems,
        prompts=design.prompts,
        items=items,
        votes_per_item=design.votes,
        workers=design.workers,
        shown=design.shown,
    )
    quality = np.zeros(design.systems)
    quality[:2] = 0.5, -0.5
    for _ in range(5):
        true = simulate(design, random, quality)[1]
        quality *= plan.difference / abs(true[0] - true[1])
    rankings = (rank(simulate(design, random, quality)[0]) for _ in range(studies))
    found = [c.differ for r in rankings for c in r.comparisons if {c.first, c.second} == {"0", "1"}]
    return plan.text, float(np.mean(found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["coverage", "equal", "leniency", "power", "few"])
    parser.add_argument("--studies", type=int, default=400)
    options = parser.parse_args()
    random, studies = np.random.default_rng(17), options.studies
    for name, design in DESIGNS.items():
        designs = [replace(design, kind=kind) for kind in KINDS]
        if "coverage" in options.parts:
            # Many systems give many intervals a study.
            found = [held(one, studies * 4 // max(design.systems, 4), random) for one in designs]
            print(
                f"| {name} |", " | ".join(f"{100 * a:.1f}, {100 * b:.1f}" for a, b in found), "|", flush=True
            )
        if "equal" in options.parts:
            claims = [false_claims(one, studies // 2, random) for one in designs]
            print(f"| {name}, equal |", " | ".join(f"{share:.1%}" for share in claims), "|", flush=True)
    if "leniency" in options.parts:
        for each in (2, 10, 50):
            plain, adjusted = leniency_bias(each, studies // 8, random)
            print(f"{each} votes a worker: a false gap of {plain:.2f} plain, and {adjusted:.2f} adjusted")
    if "power" in options.parts:
        for kind in KINDS:
            for systems, prompts, items in ((2, 100, 1), (4, 13, 6), (10, 60, 10)):
                items = max(items // 3, 1) if kind == "rankings" else items
                # These give about the standard deviations that a plan assumes.
                by_prompt = 0.7 if kind == "ratings" else 0.5
                design = Design(kind, systems, prompts, 20, 3, by_prompt, 0.15, uneven=0.3, items=items)
                text, share = power(design, studies // 4, random)
                print(
                    f"{kind}, {systems} systems, {prompts} prompts: {text}, found in {share:.0%}", flush=True
                )
    if "few" in options.parts:
        for by_worker in (0, 0.3):
            design = Design("comparisons", 2, 100, 3, by_prompt=0.3, by_worker=by_worker)
            share = held(design, studies * 3, random)[1]
            print(f"2 systems and 3 workers whose likings have a deviation of {by_worker}: {share:.1%} held")


if __name__ == "__main__":
    main()
