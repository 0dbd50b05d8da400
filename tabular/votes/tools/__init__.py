"""Readers of other tools' exports. Each has `NAME`, `fits(table)` and `read(table, reading)`."""

from tabular.votes.tools import (
    argilla,
    doccano,
    label_studio,
    label_studio_flat,
    mturk,
    potato,
    prodigy,
    qualtrics,
)

# The first that fits reads the file.
TOOLS = (label_studio, label_studio_flat, mturk, prodigy, argilla, potato, qualtrics, doccano)
