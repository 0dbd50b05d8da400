"""What the user said that labels stand for."""

from collections.abc import Mapping

from tabular.labels import as_number, label_key


def matched(label: str, match: Mapping[str, str]) -> str | None:
    """The meaning that was given for a label, or for a range such as 1..3 that holds it. None if there is none."""
    if label in match:
        return match[label]
    number = as_number(label)
    for given, meaning in match.items():
        low, _, high = (as_number(part) for part in given.partition(".."))
        is_within = number and low and high and float(low) <= float(number) <= float(high)
        if is_within or label_key(given) == label_key(label):
            return meaning
    return None
