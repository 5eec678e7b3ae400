"""Splitting "45 x 26 x 35 cm" into width, height and depth."""

import re
from functools import cache

from b2c_miner.catalog.seeds import seeds
from b2c_miner.catalog.text import fold
from b2c_miner.catalog.units import NUMBER, Quantity, Unit, find_unit, read_number, unit_pattern

DEFAULT_ORDER = ("width", "height", "depth")

# The first leaves "max" whole, and has a Cyrillic х beside the Latin x.
_SEPARATORS = (re.compile(r"(?<![a-wyz]a)[xх×*]", re.IGNORECASE), re.compile("/"))


def names_dimensions(label: str) -> bool:
    """By its first word, since "Package dimensions" are not the product's, or by its axes alone: "H x W x D"."""
    words = [word for word in fold(label).split() if word not in seeds("words")["fillers"]["field"]]
    return bool(words) and (words[0] in seeds("words")["dimension_labels"] or bool(_order().match(fold(label))))


def split_dimensions(label: str, text: str, bare_unit: Unit | None = None) -> dict[str, float]:
    """Centimetres by axis. The order is the one that the label or the text states, or else width, height, depth."""
    sides = _sides(text)
    stated = [find_unit(side["unit"] or "") for side in sides]
    shared = next(filter(None, reversed(stated)), None) or find_unit(text.rpartition(" ")[2]) or bare_unit
    if not sides or shared is None or shared.family != "cm":
        return {}
    marks = [fold(side["before"] or side["after"] or "") for side in sides]
    if not all(marks):
        order = _order().search(fold(f"{label} {text}"))
        marks = list(order.groups()) if order else []
    lengths = [
        Quantity(read_number(side["number"], whole=unit.whole), unit).to("cm")
        for side, unit in zip(sides, (unit or shared for unit in stated), strict=True)
    ]
    return {axis: length for axis, length in zip(_name_axes(marks), lengths, strict=True) if length}


def _sides(text: str) -> list[re.Match[str]]:
    """Three, or none. Sides that each name their axis need nothing between them."""
    marked = [side for side in _side().finditer(text) if side["before"] or side["after"]]
    splits = (filter(None, map(_side().search, separator.split(text, maxsplit=3)[:3])) for separator in _SEPARATORS)
    return next((sides for sides in (*map(list, splits), marked[:3]) if len(sides) == 3), [])


def _name_axes(marks: list[str]) -> list[str]:
    axes = [_axes()[mark] for mark in marks]
    if axes[:2] == ["length", "length"]:  # "longueur x largeur"
        axes[1] = "width"
    # Length is whichever is missing: the depth in L x W x H, and the width ("largeur") in L x H x P.
    missing = [axis for axis in DEFAULT_ORDER if axis not in axes]
    if len(missing) > 1 or (missing and "length" not in axes):
        return list(DEFAULT_ORDER)
    return [missing[0] if axis == "length" else axis for axis in axes]


@cache
def _axes() -> dict[str, str]:
    """Each axis's initials and names, as written and folded."""
    return {
        spelling: axis
        for axis, initials in seeds("words")["axes"].items()
        for name in (axis, *initials, *seeds("fields")[axis]["synonyms"])
        for spelling in (name, fold(name))
    }


def _any_axis() -> str:
    return "|".join(map(re.escape, sorted(_axes(), key=len, reverse=True)))


@cache
def _order() -> re.Pattern[str]:
    return re.compile(r"\b" + " ?[xх]? ?".join([f"({_any_axis()})"] * 3) + r"\b")


@cache
def _side() -> re.Pattern[str]:
    return re.compile(
        rf"(?:\b(?P<before>{_any_axis()})[.:)]? ?)?(?P<number>{NUMBER})"
        rf" ?(?P<unit>(?![hlwг]\b){unit_pattern()}|(?:mm|cm)(?=[a-z]\b))?"
        rf"(?(before)|(?: ?\(?(?P<after>{_any_axis()})\b)?)",
        re.IGNORECASE,
    )
