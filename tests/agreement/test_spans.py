"""Agreement on spans, against cases worked by hand, other libraries and a plain slow reading of each definition."""

import random
import re
from collections import Counter
from itertools import permutations

import krippendorff
import numpy as np
import pandas as pd
import pytest

import agreement
from agreement.spans import Spans, pairing, scores, words
from benchmarks.span_votes import Crowd, simulated
from errors import UserError
from tests.agreement.span_frames import frame_of, span, tangled_items

TEXT = "ab c def  g hi"


def key(each):
    return each["start"], each["end"], each["label"]


def partners(ours, theirs):
    def order(pair):
        a, b = pair
        shared = (min(a["end"], b["end"]) - max(a["start"], b["start"])) / (
            max(a["end"], b["end"]) - min(a["start"], b["start"])
        )
        return (
            shared < 1,
            a["label"] != b["label"],
            -shared,
            a["start"] + b["start"],
            a["end"] + b["end"],
            sorted([a["label"], b["label"]]),
        )

    found = []
    for a, b in sorted(
        [(a, b) for a in ours for b in theirs if a["start"] < b["end"] and b["start"] < a["end"]], key=order
    ):
        if all(a is not x and b is not y for x, y in found):
            found.append((a, b))
    return found


def marked_words(answer):
    places = [found.span() for found in re.finditer(r"\S+", TEXT)]
    return [
        frozenset(s["label"] for s in answer if s["start"] < end and start < s["end"])
        for start, end in places
    ]


def links(answer):
    return {(key(s), key(answer[link["to"]]), link["label"]) for s in answer for link in s.get("links", [])}


def chains(answer):
    chain_at = {key(s)[:2]: s["chain"] for s in reversed(answer) if s.get("chain")}
    found = [{place for place in chain_at if chain_at[place] == n} for n in set(chain_at.values())]
    return [chain for chain in found if len(chain) > 1]


def slowly(ours, theirs):
    """By figure, the hits and tries of one answer against another."""
    pairs, both = partners(ours, theirs), set(map(key, ours)) & set(map(key, theirs))
    alike = [(a, b) for a, b in pairs if a["label"] == b["label"]]
    followed = [a["follow_up"] == b["follow_up"] for a, b in pairs if "follow_up" in a and "follow_up" in b]
    mine, linked = marked_words(ours), len(links(ours) & links(theirs))
    resolved = [len(k & r) * (len(k & r) - 1) / (len(k) - 1) for k in chains(ours) for r in chains(theirs)]
    return {
        "span_f1": (len(both), len(ours)),
        "overlap_f1": (len(alike), len(ours)),
        "label_overlap_f1 B": (
            sum(a["label"] == "B" for a, _ in alike),
            sum(s["label"] == "B" for s in ours),
        ),
        "word_f1": (
            sum(map(len, map(frozenset.intersection, mine, marked_words(theirs)))),
            sum(map(len, mine)),
        ),
        "differences place": (len(ours) - len(pairs), len(ours) - len(both)),
        "differences edges": (len(alike) - len(both), len(ours) - len(both)),
        "differences label": (len(pairs) - len(alike), len(ours) - len(both)),
        "paired_label_agreement": (len(alike), len(pairs)),
        "follow_up_agreement": (sum(followed), len(followed)),
        "relation_f1": (linked, len(links(ours))),
        "relation_f1_given_spans": (linked, sum({a, b} <= both for a, b, _ in links(ours))),
        "chain_f1": (sum(resolved), sum(map(len, chains(ours)))),
    }


@pytest.mark.parametrize("seed", range(30))
def test_every_figure_is_what_its_definition_gives(seed, monkeypatch):
    for module, name in (
        (pairing, "SPANS_AT_ONCE"),
        (scores, "CELLS_AT_ONCE"),
        (words, "CHARACTERS_AT_ONCE"),
    ):
        monkeypatch.setattr(module, name, 20)
    items, hits, tries = tangled_items(random.Random(seed)), Counter(), Counter()
    for answers in items:
        for pair in (pairs := list(permutations(answers, 2))):
            for name, (hit, tried) in slowly(*pair).items():
                hits[name] += hit / len(pairs)
                tries[name] += tried / len(pairs)
    found = agreement.summarise_spans(frame_of(*items, text=TEXT).sample(frac=1, random_state=seed))
    for name, tried in tries.items():
        figure, _, part = name.partition(" ")
        value = (found[figure][part] if part else found[figure])["value"]
        assert value == (pytest.approx(hits[name] / tried) if tried else None), name

    units = [Counter(votes) for answers in items for votes in zip(*map(marked_words, answers), strict=True)]
    counts = pd.DataFrame(units).fillna(0).to_numpy(int)
    expected = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    assert found["krippendorff_alpha"]["value"] == pytest.approx(expected)


def test_a_case_worked_by_hand():
    ours = [span(0, 3), span(4, 9), span(10, 12, "B"), span(20, 22)]
    theirs = [span(0, 3), span(4, 7), span(10, 12)]
    found = agreement.span_agreement(frame_of([ours, theirs], [[], []]))
    assert (found.span_f1.value, found.overlap_f1.value) == pytest.approx((2 / 7, 4 / 7))
    assert {label: each.value for label, each in found.label_f1.items()} == pytest.approx(
        {"A": 1 / 3, "B": 0}
    )
    shares = {kind: each.value for kind, each in found.differences.items()}
    assert shares == pytest.approx({"place": 0.2, "edges": 0.4, "label": 0.4})
    assert found.krippendorff_alpha.reason == found.word_f1.reason == "the texts are not given"


def test_one_long_span_matches_only_one():
    found = agreement.span_agreement(frame_of([[span(0, 9)], [span(0, 2), span(3, 5), span(6, 9)]]))
    assert found.overlap_f1.value == 0.5


def test_an_item_with_many_workers_counts_as_any_other():
    assert agreement.span_f1(
        frame_of([[span(0, 2)]] * 500, [[span(0, 2)], [span(3, 4)]])
    ).value == pytest.approx(0.5)


def test_kappa_on_the_same_spans_is_fleiss_kappa():
    draw = random.Random(0)
    votes = pd.DataFrame(
        [(n, w, draw.choice("xy" + "xyz"[n % 3] * 3)) for n in range(40) for w in range(2 + n % 3)],
        columns=["item", "worker", "label"],
    )
    found = agreement.span_agreement(
        votes.assign(label=[[span(0, 2, x, follow_up=x)] for x in votes["label"]])
    )
    assert vars(found.follow_up_kappa) == pytest.approx(vars(agreement.fleiss_kappa(votes)))
    assert found.paired_label_kappa == found.follow_up_kappa


def test_alpha_is_resampled_by_item_or_thread_and_not_by_word():
    frame, _ = simulated(Crowd(items=12))
    for threads in (pd.Series(range(12)), pd.Series(range(12)) // 2):
        found = agreement.span_agreement(frame, threads=threads).krippendorff_alpha
        thread = frame["item"].map(threads)
        without = [agreement.span_agreement(frame[thread != n]).krippendorff_alpha.value for n in set(thread)]
        error, t = np.sqrt((len(without) - 1) * np.var(without)), {12: 2.200985, 6: 2.570582}[len(without)]
        assert found.low == pytest.approx(np.tanh(np.arctanh(found.value) - t * error / (1 - found.value**2)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada's  cat,\r\n6·61\u00a0👩‍🔬x", ["Ada's", "cat,", "6·61", "👩‍🔬x"]),
        ("我爱NLP。ok", ["我", "爱", "NLP", "。", "ok"]),
        ("ที่นี่ cafe\u0301s", ["ที่", "นี่", "cafe\u0301s"]),
    ],
)
def test_words(text, expected):
    found = words.Words.of(np.array([text], object))
    assert [text[start:end] for start, end in zip(found.start, found.end, strict=True)] == expected


@pytest.mark.parametrize(
    ("reference", "response", "recall", "precision"),
    # The cases D1, F1 and L1 in the tests of Moosavi and Strube's own scorer.
    [
        ("12345 67 89ABC", "12345 6789ABC", 1, (5 + 7 * 11 / 21) / 12),
        ("abcd", "ab cd", 1 / 3, 1),
        ("abc defg", "ab cd fgh", (1 + 4 / 6) / 7, 3 / 7),
    ],
)
def test_chains_are_scored_by_lea(reference, response, recall, precision):
    first, second = (
        pd.Series(
            [[span(ord(m), ord(m) + 1, chain=n) for n, chain in enumerate(given.split(), 1) for m in chain]]
        )
        for given in (reference, response)
    )
    found = agreement.compare_spans(first, second)
    assert (found.recall["chain"].value, found.precision["chain"].value) == pytest.approx((recall, precision))
    assert found.chain_f1.value == pytest.approx(2 * recall * precision / (recall + precision))


def test_two_raters_have_a_precision_and_a_recall():
    reference = pd.Series({"a": [span(0, 2), span(5, 8)], "b": [], "c": [span(0, 2)], "d": None})
    rater = pd.Series({"d": [], "b": [span(0, 2)], "a": [span(0, 2), span(3, 4), span(5, 6)]})
    found = agreement.compare_spans(reference, rater, texts=pd.Series(TEXT, ["a", "b"]))
    assert found.items == 2 and found.span_f1.value == pytest.approx(1 / 3)
    assert [found.precision[kind].value for kind in ("span", "overlap", "word")] == [0.25, 0.5, 0.5]
    assert [found.recall[kind].value for kind in ("span", "overlap", "word")] == [0.5, 1, 1]
    assert agreement.compare_spans(reference, rater[:0]).span_f1.reason == "they share no item"


@pytest.mark.parametrize("items", [[], [[[span(0, 2)]]], [[[], []]], [[[span(2, 3)], [span(2, 3)]]]])
def test_little_or_nothing_gives_reasons_and_no_error(items):
    found = agreement.summarise_spans(frame_of(*items, text=TEXT))
    assert found["krippendorff_alpha"]["reason"] and found["word_f1"]["reason"] and "nan" not in repr(found)
    for method in ("majority", "dawid_skene", "best"):
        assert len(agreement.merge_spans(frame_of(*items, text=TEXT), method=method)) == len(items)


@pytest.mark.parametrize("wrong", [span(3, 99), span(3, 3), span(-1, 2), span(0, 2, links=[{"to": 1}])])
def test_a_span_that_cannot_be_is_refused(wrong):
    with pytest.raises(UserError):
        Spans.of(frame_of([[wrong]], text=TEXT))


def test_intervals_cover_about_95_percent():
    frame, _ = simulated(Crowd(items=1500, density=0.2, guesses=0.3))
    draw = random.Random(0)
    for answer in frame["label"]:
        for n, each in enumerate(answer):
            usual = each["start"] % 2 if draw.random() < 0.8 else draw.randrange(2)
            each |= {
                "follow_up": "xy"[usual],
                "chain": 1 + usual,
                "links": [{"to": n - 1}] * (n > 0 and usual),
            }

    def figures(votes):
        found = agreement.summarise_spans(votes)
        found |= {name: found[name]["A"] for name in ("label_f1", "label_overlap_f1")} | found["differences"]
        return {name: each for name, each in found.items() if "value" in each}

    truth, covered, runs = figures(frame), Counter(), 200
    for items in np.random.default_rng(0).integers(1500, size=(runs, 60)):
        votes = frame.iloc[(3 * items[:, None] + range(3)).ravel()].assign(item=np.arange(180) // 3)
        for name, found in figures(votes).items():
            covered[name] += found["low"] <= truth[name]["value"] <= found["high"]
    coverage = {name: count / runs for name, count in covered.items()}
    print(coverage)
    assert all(0.9 <= share <= 0.99 for share in coverage.values()), coverage
