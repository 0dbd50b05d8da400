"""US dollars, as the API writes them."""

from decimal import Decimal

from marketplace.errors import RequestError

# No money moves, so the balance never falls. This is the figure that MTurk's sandbox gave.
BALANCE = 1_000_000


def dollars(amount: int) -> str:
    return f"{Decimal(amount).scaleb(-2):f}"


def cents(text: str) -> int:
    """`text` has passed the API's pattern for amounts."""
    if Decimal(text) > Decimal(dollars(BALANCE)):
        raise RequestError(f"One payment can be at most ${dollars(BALANCE)}.", "InsufficientFunds")
    return int(Decimal(text) * 100)
