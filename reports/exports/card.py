"""The data card that goes with an export: what the data is, and how it came to be."""

from collections.abc import Iterable

from annotation.models import Study
from reports.figures.facts import study_facts
from reports.render.narrative import collection

COLUMNS = {
    "item": "The item's id in its source",
    "worker": "A pseudonym, unless real ids were asked for",
    "label": "What was chosen; in the table of labels, the final label. A and B name a pair's two texts",
    "status": "Only `counted` votes are in the crowd's figures",
    "simulated": "Whether it comes from a simulated worker, and not from a person",
    "thread": "Items of one conversation share this. Keep them on one side of any split",
    "shown": "The order on the screen: BA means that B stood first",
    "seconds": "The time on the page, divided by its items",
    "truth": "The label that came with the data, which workers did not see",
    "discards": "Whether this vote's label discards its item",
    "in_sample": "Whether agreement figures may use this vote, as the study stopped early",
    "mirrored": "Whether figures count this pair's A as B, so that the order of the columns cannot sway them",
    "outcome": "majority, inferred, adjudicated, tie, discarded or no votes",
    "probability": "Of the crowd's label, by the study's method",
}


def data_card(study: Study, columns: Iterable[str] = COLUMNS) -> str:
    """A study's data card, as Markdown, describing these columns."""
    dataset = study.dataset
    settings = ", ".join(f"{name}={value}" for name, value in dataset.settings.items())
    funnel = [
        f"| {step['step']} | {step['removed']:,} | {step['left']:,} {step['unit']} |"
        for step in dataset.funnel
    ]
    sections = {
        "Source": [
            f"The dataset {dataset.name} was built on {dataset.created_at:%Y-%m-%d} from {', '.join(dataset.files)}."
            + (f" Settings: {settings}." if settings else ""),
            *dataset.notes,
            *(["", "| Step | Removed | Left |", "| --- | --- | --- |", *funnel] if funnel else []),
        ],
        "Collection": [collection(study_facts(study)), f"Items were drawn with the seed {study.seed}."],
        "Labels": [
            f"- `{label['value']}`: {label['name']}. {label['help']}".strip() for label in study.labels
        ],
        "Columns": [f"- `{name}`: {COLUMNS[name]}." for name in columns if name in COLUMNS],
        "Use": [
            (
                "Texts are as their authors wrote them, handles included, "
                "and remain theirs. Check their terms before sharing."
            )
        ],
        "Instructions to workers": [f"> {line}" for line in study.instructions.splitlines()],
        "Consent form": [f"> {line}" for line in study.consent.splitlines()],
    }
    written = [f"## {heading}\n\n" + "\n".join(lines) for heading, lines in sections.items() if lines]
    return "\n\n".join([f"# Data card: {study.name}", study.title, *written]) + "\n"
