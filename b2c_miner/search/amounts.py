"""Numbers as a query writes them: with a unit, with a currency, or bare."""

import re
from decimal import Decimal

from babel.numbers import is_currency

from b2c_miner.catalog.units import NUMBER, Quantity, Unit, find_unit, read_number, units
from b2c_miner.search.answers import Column
from b2c_miner.search.errors import QueryError
from b2c_miner.search.syntax import Value

# Where a sign is shared, it means the first of these that some site uses.
SIGNS = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"),
    "¥": ("JPY", "CNY"),
    "€": ("EUR",),
    "£": ("GBP",),
    "₹": ("INR",),
}
_CURRENCY_WORDS = {"euro": "€", "euros": "€", "dollar": "$", "dollars": "$", "rupees": "₹", "yen": "¥"}
_AMOUNT = re.compile(rf"(?P<before>[^\d\s.-]{{1,3}})? ?(?P<minus>-)?(?P<number>{NUMBER}) ?(?P<after>[^\d.,-].*)?")
_THOUSANDS = re.compile(r"k(?![^\W\d])", re.IGNORECASE)


def suffix_of(text: str) -> str:
    """What follows the number: "cm" in "50cm"."""
    match = _AMOUNT.fullmatch(text)
    return match["after"] or "" if match else ""


def unit_of(text: str) -> Unit | None:
    suffix = suffix_of(text)
    return find_unit(suffix) if suffix else None


def measures(unit: Unit | None, column: Column) -> bool:
    own = units().get(column.unit or "")
    return bool(unit and own and unit.family == own.family)


def currency_mark(text: str) -> str | None:
    """The sign or ISO code that a word stands for."""
    mark = _CURRENCY_WORDS.get(text.lower(), text.upper())
    return mark if mark in SIGNS or is_currency(mark) else None


def read_money(value: Value) -> tuple[Decimal, str | None]:
    """The amount, and its currency's sign or code if it has one."""
    if match := _AMOUNT.fullmatch(value.text):
        after, in_thousands = _THOUSANDS.subn("", match["after"] or "", count=1)
        written = match["before"] or after.strip()
        if not written or currency_mark(written):
            amount = Decimal(str(read_number(match["number"]))) * (1000 if in_thousands else 1)
            return -amount if match["minus"] else amount, currency_mark(written)
    raise QueryError(f"“{value.text}” is not a price", value.span, "Write it as 500, 19.99, €500, 500USD or 20k.")


def read_measure(value: Value, column: Column) -> float:
    """The number in the column's own unit."""
    example = f"Write it as 50{column.unit or ''}."
    match = _AMOUNT.fullmatch(value.text)
    if not match or match["before"]:
        raise QueryError(f"{column.label} takes a number, not “{value.text}”", value.span, example)
    sign = -1 if match["minus"] else 1
    target = units().get(column.unit or "")
    if not match["after"] or match["after"] == column.unit:
        return sign * read_number(match["number"], whole=bool(target and target.whole))
    unit = find_unit(match["after"])
    if not unit and _THOUSANDS.fullmatch(match["after"]):
        return sign * read_number(match["number"]) * 1000
    number = Quantity(read_number(match["number"], whole=unit.whole), unit).to(column.unit or "") if unit else None
    if number is None:
        kin = [each.symbol for each in units().values() if target and each.family == target.family]
        hint = f"Use one of: {', '.join(kin)}." if kin else example
        raise QueryError(f"{column.label} is not measured in “{match['after']}”", value.span, hint)
    return sign * number
