"""How much one purchase holds, from which a unit price follows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from b2c_miner.catalog.seeds import seeds
from b2c_miner.catalog.units import NUMBER, find_unit, rounded, unit_pattern
from b2c_miner.catalog.values import Value


@dataclass(frozen=True, slots=True)
class Pack:
    amount: Decimal
    unit: str
    """"kg", "l" or "item"."""


def find_count(title: str) -> tuple[int, tuple[int, int]] | None:
    """The number of items that a title promises ("6 x 330 ml", "pack of 4", "12 ct"), and where it says so."""
    for match in _count_pattern().finditer(title):
        unit = find_unit(match["unit"] or "")
        # "60 x 40 cm" is a size.
        if unit and unit.family not in ("kg", "l"):
            continue
        count = int(match["times"] or match["before"] or match["after"])
        if count:
            return count, match.span()
    return None


def pack_of(specs: Mapping[str, Value], *, sold_by_measure: bool) -> Pack | None:
    """A laptop has a weight too, but only goods that are `sold_by_measure` are priced by the kilogram or litre."""
    count = specs.get("pack")
    count = count if isinstance(count, float) and count >= 1 else 1.0
    for field, unit in (("volume", "l"), ("weight", "kg")) if sold_by_measure else ():
        each = specs.get(field)
        if isinstance(each, float) and each > 0:
            return Pack(Decimal(str(rounded(each * count))), unit)
    return Pack(Decimal(int(count)), "item") if count > 1 else None


@cache
def _count_pattern() -> re.Pattern[str]:
    pieces, packs_of = ("|".join(map(re.escape, seeds("words")[key])) for key in ("pieces", "packs_of"))
    return re.compile(
        rf"(?<![\w.])(?<!\d,)(?:(?P<times>\d{{1,3}}) ?[x×] ?(?={NUMBER} ?(?P<unit>{unit_pattern()}))"
        rf"|(?P<before>\d{{1,4}})[ -]?(?:{pieces})\b"
        rf"|(?:{packs_of}) (?P<after>\d{{1,4}})\b)",
        re.IGNORECASE,
    )
