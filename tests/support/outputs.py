"""Made-up tables of systems' outputs."""

import csv

from annotation.datasets.outputs import Drawing, draft_of
from annotation.datasets.storing import store_dataset
from tabular.json_rows import table_of_records
from tabular.systems.outputs import outputs_in


def rows_of(systems=4, prompts=6):
    """A row for each output. No text names its system."""
    return [
        {
            "prompt": f"Tell me about thing {p}.",
            "system": f"Maker {s}",
            "output": f"Answer {p * systems + s}.",
        }
        for p in range(prompts)
        for s in range(systems)
    ]


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def dataset_to(to, rows, name="outputs", **drawing):
    outputs = outputs_in([table_of_records("rows", rows)])
    return store_dataset(name, draft_of(outputs, Drawing(to=to, **drawing), ["rows"]))
