"""Splitting "45 x 26 x 35 cm" into width, height and depth."""

import re
from functools import cache

from b2c_miner.catalog.text import fold
from b2c_miner.catalog.units import NUMBER, Quantity, Unit, find_unit, read_number, unit_pattern

DEFAULT_ORDER = ("width", "height", "depth")

# Initials in English, German, Dutch, French, Spanish and Italian. L is left to `_name_axes`.
_AXES = {
    **dict.fromkeys(("w", "b", "width", "breite", "largeur", "ancho"), "width"),
    **dict.fromkeys(("h", "a", "height", "hohe", "hauteur", "alto"), "height"),
    **dict.fromkeys(("d", "t", "p", "depth", "tiefe", "profondeur", "fondo"), "depth"),
    **dict.fromkeys(("l", "length", "lange", "longueur"), "length"),
}
_AXIS = "|".join(sorted(_AXES, key=len, reverse=True))
_ORDER = re.compile(rf"\b({_AXIS}) ?x? ?({_AXIS}) ?x? ?({_AXIS})\b")


def split_dimensions(label: str, text: str, bare_unit: Unit | None = None) -> dict[str, float]:
    """Centimetres by axis. The order is the one that the label or the text states, or else width, height, depth."""
    parts = [
        _side_pattern().search(part)
        for part in re.split(r"(?<![a-wyz]a)[x×*]", text, maxsplit=3, flags=re.IGNORECASE)[:3]
    ]
    sides = [side for side in parts if side]
    if len(sides) != 3:
        return {}
    stated = [find_unit(side["unit"] or "") for side in sides]
    shared = next(filter(None, reversed(stated)), bare_unit)
    if shared is None or shared.family != "cm":
        return {}
    marks = [(side["before"] or side["after"] or "").lower() for side in sides]
    if not all(marks):
        order = _ORDER.search(fold(f"{label} {text}"))
        marks = list(order.groups()) if order else []
    lengths = [
        Quantity(read_number(side["number"]), unit or shared).to("cm") for side, unit in zip(sides, stated, strict=True)
    ]
    return {axis: length for axis, length in zip(_name_axes(marks), lengths, strict=True) if length}


def _name_axes(marks: list[str]) -> list[str]:
    axes = [_AXES[mark] for mark in marks]
    # Length is whichever is missing: the depth in L x W x H, and the width ("largeur") in L x H x P.
    missing = [axis for axis in DEFAULT_ORDER if axis not in axes]
    if len(missing) > 1 or (missing and "length" not in axes):
        return list(DEFAULT_ORDER)
    return [missing[0] if axis == "length" else axis for axis in axes]


@cache
def _side_pattern() -> re.Pattern[str]:
    return re.compile(
        rf"(?:\b(?P<before>{_AXIS})[:)]? ?)?(?P<number>{NUMBER})"
        rf" ?(?P<unit>(?![hlw]\b){unit_pattern()}|(?:mm|cm)(?=[a-z]\b))?(?: ?\(?(?P<after>{_AXIS})\b)?",
        re.IGNORECASE,
    )
