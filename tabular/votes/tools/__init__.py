"""Readers of other tools' exports. Each has `NAME`, `fits(table)` and `read(table, reading)`."""

from tabular.votes.tools import label_studio, label_studio_flat, mturk

# The first that fits reads the file.
TOOLS = (label_studio, label_studio_flat, mturk)
