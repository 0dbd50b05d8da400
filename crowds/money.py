"""Amounts are whole minor units. These are the only places where they become decimals, or the reverse."""

import re

from errors import UserError

SYMBOLS = {"USD": "$", "GBP": "£", "EUR": "€"}


def as_decimal(amount: int) -> str:
    """5 is "0.05"."""
    return f"{amount // 100}.{amount % 100:02}"


def from_decimal(text: str) -> int:
    """Reads "0.05" or "0,05" as 5. Three digits after the mark might be thousands, and are refused."""
    found = re.fullmatch(r"[$£€]?(?=\.?\d)(\d{0,9})(?:[.,](\d{0,2}))?", text.strip(), re.ASCII)
    if not found:
        raise UserError(f"{text!r} is not an amount: write it as in 0.50.")
    return int(found[1] or 0) * 100 + int((found[2] or "").ljust(2, "0"))


def written(amount: int, currency: str) -> str:
    return f"{SYMBOLS.get(currency, currency + ' ')}{amount // 100:,}.{amount % 100:02}"
