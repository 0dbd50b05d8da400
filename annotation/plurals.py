"""Counts in words, for messages and reports."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number and its noun, as in "2 votes"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
