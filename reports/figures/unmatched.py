"""What a report says in place of the figures that wait for labels to be matched."""

from typing import Any

from annotation.studies.unmatched import for_viewers, how_to_match, known_problem, listing, unmatched_in
from reports.figures.evidence import Evidence

LABELS_LISTED = 100


def unmatched_figures(evidence: Evidence) -> dict[str, Any]:
    """The fields of a `Section` that say which labels need matching."""
    study, question = evidence.study, evidence.question
    counts = unmatched_in(evidence.known.values())
    said = [known_problem(study, question, counts)] if counts else []
    for model in evidence.predictions:
        if counts and model.learnt_reference:
            said.append(f"Nor is {model.name} scored, which learnt those labels.")
        elif given := unmatched_in(model.known()):
            said.append(
                f"The model {model.name} is not scored until these of its labels are matched: "
                f"{listing(study, question, given)}."
            )
    listed = list(for_viewers(study, question, counts).items())[:LABELS_LISTED]
    return {
        "unmatched": " ".join(said),
        "how_to_match": how_to_match(study, question) if said else "",
        "unmatched_items": sum(bool(each.unmatched) for each in evidence.known.values()) if counts else 0,
        "unmatched_labels": dict(listed),
    }
