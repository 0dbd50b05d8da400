"""Agreement on spans: its speed on 100,000 simulated votes, and with `merging`, how true the merged spans are."""

import json
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import agreement
from agreement.spans.table import texts_in
from benchmarks.harness import new_home, turnout
from benchmarks.span_votes import Crowd, simulated

METHODS = ("majority", "dawid_skene", "best")
ABSTRACTS = Crowd(words=250, labels="A", density=0.016, longest=15, misses=0.4, shifts=0.5, invents=0.6)
SIZES = {
    "sentences, 5 votes each": Crowd(items=20_000, votes=5, workers=500),
    "abstracts, 5 votes each": replace(ABSTRACTS, items=20_000, votes=5, workers=500),
    "sentences, 100 votes each": Crowd(items=1000, votes=100, workers=500),
    "abstracts, 100 votes each": replace(ABSTRACTS, items=1000, votes=100, workers=500),
    "sentences, 1,000 votes each": Crowd(items=100, votes=1000, workers=2000),
}
CROWDS = {
    "3 votes": Crowd(),
    "2 votes": Crowd(votes=2),
    "5 votes": Crowd(votes=5),
    "8 items": Crowd(items=8),
    "8 items, equal workers, words that tell nothing": Crowd(items=8, spread=0, telling=0),
    "15 items with few spans, equal workers": Crowd(items=15, density=0.03, invents=0.3, spread=0),
    "equal workers who invent spans": Crowd(misses=0.03, invents=0.8, spread=0, telling=0),
    "2 votes from each worker": Crowd(workers=300),
    "a third mark at random": Crowd(spammers=0.33),
}


def figures_and_file(crowd: Crowd, file: Path) -> float:
    """Write the votes to the file, and give the seconds of CPU that their figures take."""
    frame, _ = simulated(crowd)
    with file.open("w") as out:
        for item, worker, spans, text in frame.itertuples(index=False):
            vote = {"item": item, "worker": f"w{worker}", "text": text, "spans": spans, "simulated": True}
            print(json.dumps(vote), file=out)
    started = time.process_time()
    agreement.summarise_spans(frame)
    return time.process_time() - started


def speed() -> None:
    file = new_home() / "votes.jsonl"
    for name, crowd in SIZES.items():
        # In a process of its own, since a command's peak memory starts from ours.
        with ProcessPoolExecutor(1) as pool:
            figures = pool.submit(figures_and_file, crowd, file).result()
        print(f"{name}, {file.stat().st_size / 1e6:.0f} MB: the figures take {figures:.2f} s of CPU")
        for method in ("majority", "best"):
            before = sum(os.times()[2:4])
            run = turnout("agreement", file, "--type", "spans", "--method", method)
            cpu = sum(os.times()[2:4]) - before
            print(
                f"  {method:<9}{run['seconds']:6.2f} s, {cpu:.2f} of CPU, {run['megabytes']:.0f} MB",
                flush=True,
            )


def merged_f1(frame: pd.DataFrame, truth: pd.Series, method: str) -> list[agreement.Estimate]:
    """The word F1 and the exact span F1 of the merged spans."""
    merged = agreement.merge_spans(frame, method=method)["label"]
    found = agreement.compare_spans(truth, merged, texts=texts_in(frame))
    return [found.word_f1, found.span_f1]


def merging(pico: Path | None) -> None:
    """`pico` is a folder with pico_crowd.jsonl and pico_expert.jsonl."""
    print(f"{'Word F1 and span F1':<48}", *(f"{method:>12}" for method in METHODS))
    for name, crowd in CROWDS.items():
        studies = [simulated(crowd, seed) for seed in range(2000 // crowd.items)]
        scores = [[[f1.value or 0 for f1 in merged_f1(*each, m)] for m in METHODS] for each in studies]
        print(f"{name:<48}", *(f"{words:7.1f}{spans:5.1f}" for words, spans in 100 * np.mean(scores, axis=0)))
    if pico:
        frame, expert = (
            pd.read_json(pico / f"pico_{who}.jsonl", lines=True, dtype=False) for who in ("crowd", "expert")
        )
        truth = expert.set_index("item")["spans"].sort_index()
        for name, part in {"development": truth[::2], "held out": truth[1::2], "all": truth}.items():
            found = [merged_f1(frame.rename(columns={"spans": "label"}), part, m)[0] for m in METHODS]
            print(f"PICO, {name:<12}", *(f"{f1.value:.1%} ({f1.low:.1%} to {f1.high:.1%})" for f1 in found))


if __name__ == "__main__":
    if sys.argv[1:2] == ["merging"]:
        merging(Path(sys.argv[2]) if sys.argv[2:] else None)
    else:
        speed()
