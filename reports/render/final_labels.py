"""What a report says of the final labels."""

from collections.abc import Iterator, Mapping
from typing import Any

from annotation.plurals import counted
from annotation.studies.pooling import in_words
from reports.render.numbers import listed

Report = Mapping[str, Any]

# By key in a question's counts, how an item came by its final label, or why it has none.
OUTCOMES = {
    "agreed": "from the votes",
    "adjudicated": "adjudicated",
    "tied": "still tied",
    "discarded": "discarded",
    "not_asked": "not asked",
    "no_votes": "without votes",
}
LABELS_SHOWN = 12


def final_rows(report: Report) -> list[dict[str, Any]]:
    """For each question: its counts, its `outcomes` that any item has, and a `tally` of its commonest labels."""
    rows = []
    for key, counts in report["final_labels"].items():
        tally = [(counts["names"][label], items) for label, items in counts["labels"].items()]
        if len(tally) > LABELS_SHOWN:
            tally = sorted(tally, key=lambda row: -row[1])[:LABELS_SHOWN]
        single = counts["one_vote"]
        rows.append(
            counts
            | {
                "key": key,
                "source": in_words(counts["rounds"]),
                "outcomes": [(words, counts[name]) for name, words in OUTCOMES.items() if counts[name]],
                "single": f"A single vote decided {counted(single, report['unit'])}." if single else "",
                "tally": [(name, items, items / max(counts["items"], 1)) for name, items in tally],
                "more_labels": len(counts["labels"]) - len(tally),
            }
        )
    return rows


def are_the_crowds(report: Report) -> bool:
    """Whether the final labels are just those that the report's figures have counted already."""
    changed = any(each["adjudicated"] or each["not_asked"] for each in report["final_labels"].values())
    return len(report["rounds"]) == 1 and not changed


def final_sentences(report: Report) -> Iterator[str]:
    """For each question, say how its items came by their final labels."""
    rows = final_rows(report)
    for row in rows:
        about = f" for “{row['key']}”" if rows[1:] else ""
        source = f" of {row['source']}" if report["rounds"][1:] else ""
        parts = [f"{items:,} {words}" for words, items in row["outcomes"]]
        single = f" {row['single']}" if row["single"] else ""
        if parts:
            yield (
                f"The final labels{about} cover the {counted(row['items'], report['unit'])}{source}: "
                f"{listed(parts)}.{single}"
            )
