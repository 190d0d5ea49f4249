"""Amounts are exact decimals."""

from collections.abc import Iterable
from decimal import Context, Decimal, localcontext

# Sums of 28-digit values outgrow Python's default precision.
EXACT = Context(prec=60)


def total_of(values: Iterable[Decimal | None]) -> Decimal:
    with localcontext(EXACT):
        return sum((value for value in values if value is not None), Decimal(0))


def decimal_text(value: Decimal | None) -> str | None:
    """A value without exponent, with two decimals or as many more as it needs."""
    if value is None:
        return None
    whole, _, fraction = f"{value or Decimal(0):f}".partition(".")
    return f"{whole}.{fraction.rstrip('0'):0<2}"


# ISO 4217: the currencies that have other than two decimals.
UNUSUAL_DECIMALS = {
    0: (
        *("BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG"),
        *("RWF", "UGX", "UYI", "VND", "VUV", "XAF", "XOF", "XPF"),
    ),
    3: ("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"),
    4: ("CLF", "UYW"),
}
