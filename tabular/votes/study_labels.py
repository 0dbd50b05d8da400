"""Doubts about labels that are options of a study, but may stand for other options in this file."""

from collections.abc import Mapping, Sequence

from tabular.labels import as_number, label_key
from tabular.reading import ANY_OTHER, Unmatched
from tabular.votes.purpose import Asked

LABELS_NAMED = 8


def listed(labels: Sequence[str]) -> str:
    """The first of these labels, for a message."""
    more = f" and {len(labels) - LABELS_NAMED:,} more" if len(labels) > LABELS_NAMED else ""
    return ", ".join(repr(label[:40]) for label in labels[:LABELS_NAMED]) + more


def by_studys_match(
    name: str, labels: Sequence[str], said: Mapping[str, str], asked: Asked
) -> dict[str, str]:
    """What the study's own match makes of the labels that the user has not `said` anything of.

    An option goes through it only in a file that is spelled as the data is. It asks where that does not show.
    """
    if not (asked.takes and asked.matched_to):
        return {}
    meanings = {label: meaning for label in labels if (meaning := asked.matched_to(label)) is not None}
    options = [label for label in labels if asked.takes(label)]
    moved = [x for x in options if x in meanings and x not in said and label_key(meanings[x]) != label_key(x)]
    is_as_data = any(meaning and label not in options for label, meaning in meanings.items())
    is_as_options = any(label not in meanings for label in options)
    if moved and is_as_data == is_as_options:
        problem = (
            f"In {name}, {listed(moved)} may be the study's options, or labels that it matches to others"
        )
        raise Unmatched(problem, moved, asked.options)
    return {
        x: meaning for x, meaning in meanings.items() if x not in said and (is_as_data or x not in options)
    }


def check_not_shifted(
    name: str, labels: Sequence[str], said: Mapping[str, str], other: str | None, asked: Asked, may_stay: bool
) -> None:
    """Ask about every number where the file may count from elsewhere, as with 0 to 2 for the options 1 to 3.

    `other` is what the user said of any other label. One that they call no vote, or wrong, is no sign of a shift.
    """
    options = {float(number) for option in asked.options if (number := as_number(option))}
    numbers = {label: float(number) for label in labels if (number := as_number(label))}
    numbers = {
        label: number
        for label, number in numbers.items()
        if number in options or said.get(label, other) not in ("", ANY_OTHER, label)
    }
    unsaid = sorted((label for label in numbers if label not in said), key=numbers.__getitem__)
    if not any(numbers[label] in options for label in unsaid) or set(numbers.values()) <= options:
        return
    lowest = min(numbers.values())
    if any({number - lowest + start for number in numbers.values()} <= options for start in options):
        problem = (
            f"{name} may number its labels otherwise than the study does, so {listed(unsaid)} may mean others"
        )
        raise Unmatched(problem, unsaid, asked.options, may_stay)
