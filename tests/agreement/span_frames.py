"""Votes on spans, written by hand or drawn at random."""

import pandas as pd

from tabular.spans.record import as_answer, in_order, spans_in


def span(start, end, label="A", **more):
    return {"start": start, "end": end, "label": label, **more}


def frame_of(*items, text=None):
    """Each item is a list of answers."""
    rows = [(n, w, answer, text) for n, answers in enumerate(items) for w, answer in enumerate(answers)]
    return pd.DataFrame(rows, columns=["item", "worker", "label", "text"])


def tangled(draw, length=14):
    """An answer whose spans nest, cross and touch, with all that a span can carry."""
    places = {
        (at := draw.randrange(0, length, 2), min(at + draw.choice([1, 2, 4, 7]), length), draw.choice("AAB"))
        for _ in range(draw.randint(0, 6))
    }
    spans = [
        span(*place, follow_up=draw.choice(["", "x", "y"]), chain=draw.randrange(3))
        | {
            "links": [
                {"to": to, "label": draw.choice("rs")}
                for to in range(len(places))
                if to != n and draw.random() < 0.2
            ]
        }
        for n, place in enumerate(sorted(places))
    ]
    return as_answer(in_order(spans_in(spans)))


def tangled_items(draw, items=6):
    """Some votes repeat another's, or lack one of its links."""
    found = []
    for _ in range(items):
        answers = [tangled(draw) for _ in range(draw.randint(1, 4))]
        copied = draw.choices(answers, k=draw.randint(0, 3))
        found.append(
            answers + [[each | {"links": each.get("links", [])[1:]} for each in answer] for answer in copied]
        )
    return found
