"""Which systems wrote the texts that a study judges, and how they are ranked."""

import msgspec


class Systems(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """A study file's table `systems`. It bears only on the figures, so it can change at any time."""

    # The column that tells prompts apart. Without one, each thread is a prompt, or else each item.
    prompt: str = ""
    # By column of outputs, the column that names the system. A compared column that has none names itself.
    names: dict[str, str] = {}
    # The keys of the questions on which a low number is the good one.
    lower_is_better: list[str] = []
    # Penalties for error spans, in place of MQM's: by severity, by category, or by "severity/category".
    weights: dict[str, float] = {}
    # Columns of automatic scores. Where an item has `output_2`, that output's `bleu` is in `bleu_2`.
    metrics: list[str] = []
    # Columns that the report breaks the ranking down by.
    by: list[str] = []
