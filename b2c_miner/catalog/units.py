"""Numbers with units, as shops write them. pint does the arithmetic; `data/catalog/units.toml` has the spellings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from b2c_miner.catalog.seeds import seeds

if TYPE_CHECKING:
    from pint import UnitRegistry

_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75}
NUMBER = (
    r"(?:(?:\d{1,3}[ -])?[1357]/(?:2|4|8|16)(?!\d)"
    r"|\d{0,3} ?[½¼¾]"
    r"|\d{1,3}(?:[,.'’\u00a0\u202f]\d{3}){1,4}(?:[.,]\d{1,2})?(?!\d)"
    r"|\d{1,3} 000(?!\d)"
    r"|\d{1,12}(?:[.,]\d{1,6})?"
    r"|\.\d{1,6})"
)
_FRACTION = re.compile(r"(?:(\d+)[ -])?(\d)/(\d+)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")


@dataclass(frozen=True, slots=True)
class Unit:
    symbol: str
    definition: str
    """In pint's words."""
    family: str
    """The symbol of the unit in which a new field of this dimension is stored."""
    whole: bool
    """Too small to be quoted in thousandths, so "1.200 W" is twelve hundred."""


@dataclass(frozen=True, slots=True)
class Quantity:
    number: float
    unit: Unit

    def to(self, symbol: str) -> float | None:
        """The number in another unit, or None where that measures something else."""
        target = units().get(symbol)
        if target is None or target.family != self.unit.family:
            return None
        return rounded(self.number if target == self.unit else self.number * _factor(self.unit, target))


def rounded(number: float) -> float:
    """To six significant digits, so that a conversion leaves no binary noise. Whole numbers stay exact."""
    return number if number.is_integer() else float(f"{number:.6g}")


def read_number(text: str, *, whole: bool = False, decimal_mark: str = ".") -> float:
    """The value of a match of `NUMBER`, whichever mark it uses. `decimal_mark` only settles the likes of "1,250"."""
    if text[-1] in _FRACTIONS:
        return float(text[:-1].strip() or 0) + _FRACTIONS[text[-1]]
    if fraction := _FRACTION.fullmatch(text):
        return int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3])
    text = re.sub(r"['’\s]", "", text)
    if (grouped := _GROUPED.fullmatch(text)) and (whole or grouped[1] != decimal_mark or text.count(grouped[1]) > 1):
        return float(text.replace(grouped[1], ""))
    *integer, decimals = re.split("[.,]", text)
    return float(f"{''.join(integer)}.{decimals}" if integer else decimals)


def find_unit(spelling: str) -> Unit | None:
    return _spellings().get(re.sub(r"[\s.]", "", spelling.casefold()))


def find_quantities(text: str, decimal_mark: str = ".") -> Iterator[tuple[Quantity, re.Match[str]]]:
    for match in _quantity_pattern().finditer(text):
        unit = units()["TB"] if match["unit"] == "To" else find_unit(match["unit"])
        if unit and not _only_looks_like_one(match):
            yield Quantity(read_number(match["number"], whole=unit.whole, decimal_mark=decimal_mark), unit), match


def parse_quantity(text: str) -> Quantity | None:
    """The quantity that is the whole of a text."""
    text = text.strip()
    return next((quantity for quantity, match in find_quantities(text) if match[0] == text), None)


@cache
def units() -> dict[str, Unit]:
    return {
        symbol: Unit(symbol, entry["pint"], family, entry.get("whole", False))
        for family, members in seeds("units").items()
        for symbol, entry in members.items()
    }


@cache
def unit_pattern() -> str:
    """A regular expression for any unit, to be matched without regard to case."""
    longest_first = sorted(_written_units(), key=len, reverse=True)
    spellings = (r"\s?\.?\s?".join(map(re.escape, spelling.split())) for spelling in longest_first)
    # "x" may follow, as in "20cmx30cm"; "2 in 1" is no length.
    return rf"(?!in[ -]1\b)(?:{'|'.join(spellings)})(?:(?<=[\"”″'%])|(?![^\W_]|/[hs]\b)|(?=x\d))"


def _only_looks_like_one(match: re.Match[str]) -> bool:
    # An inch mark follows a small number, which the quotation mark after "Edition 2017" does not.
    if match["unit"] in '"”':
        return bool(re.match(r"0\d|\d{4}|[2-9]\d\d", match["number"]))
    return match["unit"] == "M2"  # a processor, not square metres


@cache
def _quantity_pattern() -> re.Pattern[str]:
    # The look-behind keeps out the end of a code ("i5-1335W") but lets in a multiplier ("6x330ml").
    start = r"(?=[\d.½¼¾])(?:(?<![\w.])(?<!\d,)(?<![^\W\d]\d-)(?!(?<=[^\W\d]-)\d{3,})|(?<=\dx)|(?<=\sx))"
    # The French terabyte is also an English word.
    terabyte = r"(?-i:To)(?=$|[,)/]| (?:[-(]|ssd|hdd|nvme|m\.2|disque|de )\s?)"
    return re.compile(rf"{start}(?P<number>{NUMBER})[\s-]?(?P<unit>{unit_pattern()}|{terabyte})", re.IGNORECASE)


def _written_units() -> dict[str, Unit]:
    return {
        spelling: units()[symbol]
        for members in seeds("units").values()
        for symbol, entry in members.items()
        for spelling in (symbol, *entry.get("spellings", ()))
    }


@cache
def _spellings() -> dict[str, Unit]:
    return {spelling.casefold().replace(" ", ""): unit for spelling, unit in _written_units().items()}


@cache
def _factor(source: Unit, target: Unit) -> float:
    return float(_registry().Quantity(1, source.definition).to(target.definition).magnitude)


@cache
def _registry() -> "UnitRegistry[Any]":
    # Importing pint and reading its definitions takes half a second, which most commands never need.
    from pint import UnitRegistry

    return UnitRegistry()
