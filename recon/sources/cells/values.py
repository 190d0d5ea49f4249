"""Amounts become exact decimals. A spelling is taken only if it has one reading."""

import re
import unicodedata
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from recon.archive.schema import VALUE
from recon.model.message import Message
from recon.model.values import EXACT, UNUSUAL_DECIMALS
from recon.sources.cells.columns import fits_shape, text_bytes, trimmed
from recon.support.arrays import each_distinct

AMBIGUOUS = Message('has two readings. Set `decimal` to "." or ","').as_text()
NO_AMOUNT = Message("is no amount. Check `value`, or cut the number out with `derive`").as_text()
WRONG_MARK = Message(
    'is no amount with the configured `decimal` mark. Write "," for 1.234,56 and "." for 1,234.56'
).as_text()
CREDIT_OR_DEBIT = Message(
    'says credit or debit in letters. Give the sign with `negative_when`, such as negative_when = "Amount ilike'
    " '%DR%'\", derive.number = \"regexp_replace(Amount, '(?i)[CD]R[.]?', '')\" and value = \"number\""
).as_text()
NO_CURRENCY = Message(
    'has no known currency, which `scale = "currency"` needs. Give its ISO code, such as EUR, with `derive`'
).as_text()
TOO_LARGE = Message("has more than 20 digits before the decimal mark").as_text()

_LONGEST = 200
_SMALLEST = Decimal("1e-8")
_UNIFORM = str.maketrans({**dict.fromkeys("−–‒‑", "-"), **dict.fromkeys("\xa0\u202f\u2009", " "), "’": "'"})
# A final mark belongs to the number, except in `12,-`: that dash may be a minus, or stand for no cents.
_AROUND = re.compile(r"([^0-9.,]*)([0-9.,](?:.*[0-9])?(?:[.,](?! *-))?)([^0-9]*)")
_WORD = r"(?i)(?<![^\W\d])(?:{})\.?(?![^\W\d])"
_CURRENCY_WORD = re.compile(_WORD.format("[dns]?kr|zł|zl|kč|kc|rs|s?fr|ft|lei|tl|rm|euro|лв|руб|грн|円|元"))
_CREDIT_OR_DEBIT = re.compile(_WORD.format("cr|dr"))
_SIGNS = {("", ""): 1, ("+", ""): 1, ("", "+"): 1, ("-", ""): -1, ("", "-"): -1, ("(", ")"): -1}
_RESULT = pa.struct({"value": VALUE, "problem": pa.string()})


def parse_values(column: pa.Array, typed: pa.Array | None, mark: str | None, scale: int) -> tuple[pa.Array, pa.Array]:
    """Values and problems. An empty cell has neither."""
    column = trimmed(column)
    values, problems = _parse_column(column, mark if typed is None or not pc.all(typed).as_py() else ".", scale)
    if typed is not None and pc.any(typed).as_py() and not pc.all(typed).as_py():
        numbers, faults = _parse_column(column, ".", scale)
        return pc.if_else(typed, numbers, values), pc.if_else(typed, faults, problems)
    return values, problems


def parse_minor_units(
    column: pa.Array, typed: pa.Array | None, mark: str | None, currencies: pa.Array
) -> tuple[pa.Array, pa.Array]:
    """Like `parse_values`, each row with the decimals of its currency."""
    scales = each_distinct(currencies, _decimals_of, pa.int64())
    values, problems = pa.nulls(len(column), VALUE), pa.repeat(NO_CURRENCY, len(column))
    for scale in scales.drop_null().unique().to_pylist():
        rows = pc.equal(scales, scale).fill_null(False)
        own_values, own_problems = parse_values(pc.if_else(rows, column, ""), typed, mark, scale)
        values, problems = pc.if_else(rows, own_values, values), pc.if_else(rows, own_problems, problems)
    return values, problems


def _decimals_of(currency: str) -> int | None:
    from babel.numbers import is_currency

    code = currency.strip().upper()
    usual = 2 if is_currency(code) else None
    return next((decimals for decimals, codes in UNUSUAL_DECIMALS.items() if code in codes), usual)


def _parse_column(column: pa.Array, mark: str | None, scale: int) -> tuple[pa.Array, pa.Array]:
    """Plain numbers are cast as a column; `parse_value` gives the same for them, and reads the rest."""
    # Three decimals could be thousands, unless the mark is known.
    lengths = "|".join(rf"\d{{{length}}}" for length in range(1, 9 - scale) if mark or length != 3)
    fraction = f"(?:[{mark or '.,'}](?:{lengths}))?" if lengths else ""
    plain = fits_shape(column, rf"^-?\d{{1,20}}{fraction}$")
    all_plain = bool(plain.all())
    digits = column if all_plain else pc.if_else(plain, column, None)
    if mark != "." and (text_bytes(column) == ord(",")).any():
        digits = pc.replace_substring(digits, ",", ".")
    values = (pc.binary_join_element_wise(digits, f"e-{scale}", "") if scale else digits).cast(VALUE)
    if all_plain:
        return values, pa.nulls(len(column), pa.string())

    def read(text: str) -> dict[str, Decimal | str]:
        value = parse_value(text, mark, scale)
        return {"problem" if isinstance(value, str) else "value": value} if text else {}

    read_values, problems = each_distinct(pc.if_else(plain, "", column), read, _RESULT).flatten()
    return pc.coalesce(values, read_values), problems


def parse_value(text: str, mark: str | None = None, scale: int = 0) -> Decimal | str:
    """The value, or else why it cannot be read, as a stored Message."""
    if len(text) >= _LONGEST:
        return NO_AMOUNT
    around = _AROUND.fullmatch(_CURRENCY_WORD.sub("¤", text.translate(_UNIFORM).strip()))
    sign = around and _SIGNS.get((_without_currency(around[1]), _without_currency(around[3])))
    if not around or not sign:
        return CREDIT_OR_DEBIT if _CREDIT_OR_DEBIT.search(text) else NO_AMOUNT
    readings = {each: _reading(around[2], each) for each in _NUMBERS}
    possible = {value for each, value in readings.items() if value is not None and mark in (None, each)}
    if len(possible) != 1:
        return AMBIGUOUS if possible else NO_AMOUNT if set(readings.values()) == {None} else WRONG_MARK
    value = possible.pop().scaleb(-scale, EXACT)
    if value < 10**20:
        value = value.quantize(_SMALLEST, ROUND_HALF_UP, EXACT)
    if value >= 10**20:
        return TOO_LARGE
    return EXACT.minus(value) if sign < 0 else value


def _number(mark: str, other: str) -> re.Pattern[str]:
    wholes = ["(?P<plain>[0-9]*)", rf"[1-9][0-9]{{0,2}}(?P<gap>[{other} '])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}})*"]
    if mark == ".":
        wholes.append("[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}")  # lakh and crore
    power = "(?(plain)(?P<power>[eE][+-]?[0-9]{1,3})?)"
    return re.compile(f"(?P<whole>{'|'.join(wholes)})(?:[{mark}](?:(?P<fraction>[0-9]+)|$))?{power}")


_NUMBERS = {".": _number(".", ","), ",": _number(",", ".")}


def _reading(digits: str, mark: str) -> Decimal | None:
    found = _NUMBERS[mark].fullmatch(digits)
    if not found or not (found["whole"] or found["fraction"]):
        return None
    return Decimal(f"0{re.sub('[^0-9]', '', found['whole'])}.{found['fraction'] or 0}{found['power'] or ''}")


def _without_currency(text: str) -> str:
    """What stands beside the digits, less one currency. Any other word, such as `CR` or `Mio`, would change them."""
    word = re.search(r"[^ ()+-]+", text)
    if word and _is_currency(word[0]):
        text = text.replace(word[0], "", 1)
    return text.replace(" ", "")


@cache
def _is_currency(word: str) -> bool:
    if unicodedata.category(word[-1]) == "Sc":
        return word[-1] != "¢" and re.fullmatch("[A-Z]{0,2}", word[:-1]) is not None
    from babel.numbers import list_currencies

    # Many codes are also words, such as `top` and `all`.
    return word in list_currencies() or word.lower() in ("eur", "usd", "gbp", "chf")
