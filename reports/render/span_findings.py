"""What agreement on spans comes to, for a study's report and for a file of votes alike."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from reports.render.numbers import FORMS, listed, percent, with_interval


class Named(NamedTuple):
    key: str
    # As it stands in a table, and in a sentence.
    title: str
    said: str
    form: str = "percent"


# By what workers gave.
FIGURES = {
    "spans": [
        Named("span_f1", "Span F1, exact", "exact span F1"),
        Named("overlap_f1", "F1 by overlap", "F1 by overlap"),
        Named("word_f1", "Word F1", "word F1"),
        Named("krippendorff_alpha", "α over words", "Krippendorff's α over words", "coefficient"),
    ],
    "relations": [
        Named("relation_f1", "Relation F1", "relation F1"),
        Named(
            "relation_f1_given_spans", "Relation F1, shared spans", "relation F1 where both have both spans"
        ),
    ],
    "chains": [Named("chain_f1", "Chain F1, by LEA", "LEA F1 on chains")],
    "labels": [
        Named("paired_label_agreement", "Same label", "agreement on the labels of paired spans"),
        Named("paired_label_kappa", "κ for labels", "Fleiss' κ for those labels", "coefficient"),
    ],
    "follow_ups": [
        Named("follow_up_agreement", "Same follow-up", "agreement on the follow-ups of paired spans"),
        Named("follow_up_kappa", "κ for follow-ups", "Fleiss' κ for those follow-ups", "coefficient"),
    ],
}
DIFFERENCES = {"place": "where a span is", "edges": "where it ends", "label": "what it is"}


def how_they_differ(differences: Mapping[str, Any]) -> str:
    """Say whether people differ on where a span is, where it ends or what it is."""
    found = sorted(
        ((share, DIFFERENCES[kind]) for kind, share in differences.items() if share["value"]),
        key=lambda each: -each[0]["value"],
    )
    if not found:
        return ""
    (top, about), *rest = found
    if not rest:
        return f"They differ only on {about}."
    first = f"{about} ({percent(top['value'])} of differences)"
    others = [f"on {words} ({percent(share['value'])})" for share, words in rest]
    if top["low"] is not None and top["low"] > (rest[0][0]["high"] or 0):
        return f"They differ most on {first}, and less {listed(others)}."
    return f"They differ {listed([f'on {first}', *others])}."


def span_lines(summary: Mapping[str, Any]) -> Iterator[str]:
    """The terminal's lines for a file of votes, on whatever its spans carry."""
    has = {
        "spans": True,
        "relations": summary["relation_links"],
        "chains": summary["chain_f1"]["n"],
        "labels": len(summary["label_spans"]) > 1,
        "follow_ups": summary["follow_up_agreement"]["n"],
    }
    for key, title, _, form in (each for part in FIGURES if has[part] for each in FIGURES[part]):
        yield f"{title:<27} {with_interval(summary[key], FORMS[form])}"
    if sentence := how_they_differ(summary["differences"]):
        yield from ("", sentence)
    if has["labels"] or has["relations"]:
        yield ""
    for label, exact in summary["label_f1"].items() if has["labels"] else ():
        overlap = summary["label_overlap_f1"].get(label)
        more = f", by overlap {with_interval(overlap, percent)}" if overlap else ""
        yield f"{label:<27} F1 {with_interval(exact, percent)}{more}"
    for label, found in summary["relation_label_f1"].items():
        yield f"{label:<27} relation F1 {with_interval(found, percent)}"
