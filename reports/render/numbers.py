"""How figures are written, on pages and in text alike."""

from collections.abc import Callable, Mapping
from typing import Any

UNDEFINED = "–"
COEFFICIENTS = {
    "fleiss_kappa": "Fleiss' κ",
    "cohen_kappa": "Cohen's κ, pooled",
    "krippendorff_alpha": "Krippendorff's α",
    "krippendorff_alpha_ordinal": "Krippendorff's α, ordinal",
    "krippendorff_alpha_interval": "Krippendorff's α, interval",
    "krippendorff_alpha_jaccard": "Krippendorff's α, Jaccard",
    "gwet_ac1": "Gwet's AC1",
    "icc": "ICC(1,1)",
    "icc_mean": "ICC(1,k)",
    "icc_two_way": "ICC(2,1)",
    "icc_two_way_mean": "ICC(2,k)",
}


def percent(value: float | None) -> str:
    """0.125 as "12.5%"."""
    return UNDEFINED if value is None else f"{value:z.1%}".replace(".0%", "%").replace("-", "−")


def coefficient(value: float | None) -> str:
    """-0.5 as "−0.50"."""
    return UNDEFINED if value is None else f"{value:z.2f}".replace("-", "−")


def amount(value: float | None) -> str:
    """A number in the researcher's own units, which may be far below 1."""
    return f"{value:.3g}".replace("-", "−") if value and abs(value) < 1 else coefficient(value)


FORMS = {"percent": percent, "coefficient": coefficient, "amount": amount}


def p_value(p: float | None) -> str:
    """What follows "p": "= 0.031" or "< 0.001"."""
    return UNDEFINED if p is None else "< 0.001" if p < 0.001 else f"= {p:.3f}"


def interval(estimate: Mapping[str, Any], form: Callable[[float | None], str] = coefficient) -> str:
    """ "low to high", or nothing where there is no interval."""
    return "" if estimate["low"] is None else f"{form(estimate['low'])} to {form(estimate['high'])}"


def with_interval(estimate: Mapping[str, Any], form: Callable[[float | None], str] = coefficient) -> str:
    """A value and its interval, or the reason why it is undefined."""
    if estimate["value"] is None:
        return f"undefined ({estimate['reason']})"
    return form(estimate["value"]) + (f" (95% CI {span})" if (span := interval(estimate, form)) else "")


def cell(estimate: Mapping[str, Any], form: Callable[[float | None], str]) -> str:
    """A value and its interval, for a table."""
    return form(estimate["value"]) + (f" ({span})" if (span := interval(estimate, form)) else "")


def listed(parts: list[str]) -> str:
    """Join as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def capitalised(text: str) -> str:
    """With a capital first, unless that is a Greek letter, whose capital would be another symbol."""
    return text[0].upper() + text[1:] if text[0].isascii() else text
