"""How a record writes its figures, which settles whether "1,250 kg" is light or heavy and what day 03/04/2024 is."""

import re
from collections import Counter
from dataclasses import dataclass

from b2c_miner.catalog.seeds import seeds
from b2c_miner.record import Record

_DECIMAL = re.compile(r"(?<![\w.,])\d+([.,])\d\d? ?(?:[kcm]?[glm]|zoll|in)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Notation:
    decimal_mark: str = "."
    day_first: bool = False


def notation_of(record: Record) -> Notation:
    """By its other measurements, or else by the custom of its currency's countries."""
    marks = Counter(_DECIMAL.findall(" ".join((record.title or "", *record.attributes.values()))))
    uses_commas = record.currency in seeds("words")["decimal_comma_currencies"]
    mark = marks.most_common(1)[0][0] if marks else "," if uses_commas else "."
    return Notation(mark, day_first=mark == "," or record.currency not in (None, "USD"))
