"""A readable name for a column that the page gives no label."""

import re

from b2c_miner.extraction.fsfinder.cells import Slot
from b2c_miner.extraction.schema import type_of

# What developers call the parts of a tile. An earlier name wins, so "review-count" is not a rating.
_FIELD_WORDS = {
    "review count": "review+count reviews+count rating+count ratings+count review+num reviews+total",
    "rating": "rating ratings stars",
    "reviews": "review reviews",
    "brand": "brand vendor manufacturer",
    "sku": "sku",
    "seller": "seller merchant",
    "discount": "discount saving savings percent percentage",
    "delivery": "delivery shipping",
    "stock": "stock availability",
    "description": "description desc summary excerpt",
    "colour": "colors colour colours color+name product+color",
    "category": "category categories cat",
    "location": "location city address",
    "company": "company employer",
    "badge": "badge flag ribbon sticker promo",
    **{
        word: word
        for word in (
            "author", "publisher", "artist", "model", "condition", "subtitle", "date", "year", "salary", "mileage",
            "material", "volume", "capacity", "dimensions", "format", "sold",
        )
    },
}  # fmt: skip
_FIELDS = [(frozenset(words.split("+")), name) for name, written in _FIELD_WORDS.items() for words in written.split()]
# Words of layout and styling, which say nothing of what an element holds.
_FILLER = frozenset({
    "product", "item", "card", "tile", "cell", "block", "wrap", "wrapper", "container", "inner", "content", "text",
    "info", "value", "link", "label", "small", "large", "bold", "muted", "left", "right", "center", "bottom", "flex",
    "inline", "gray", "grey", "green", "blue", "black", "white", "primary", "secondary", "body", "truncate", "title",
    "mobile", "desktop", "price", "list", "span", "column",
})  # fmt: skip
_PLAIN_CLASS = re.compile(r"(?!css-|sc-|js-|text-|font-)(?:[a-z]+[-_]+)*([a-z]{4,})")
_NAME_OF_VALUES = (
    (re.compile(r"[-−–]?\d\d? ?%(?: \w{3,8})?"), "discount"),
    (re.compile(r"[1-5][.,]\d|[1-5](?:[.,]\d\d?)? ?(?:/|out of) ?5.{0,8}"), "rating"),
    (re.compile(r"\( ?\d[\d.,]* ?\)"), "review count"),
)
_COUNTED = re.compile(r"\+?\d[\d.,]* ([^\W\d]{4,})")


def name_by_markup(slot: Slot) -> str | None:
    """ "product-card__warranty" gives "warranty". A hashed class, or a row of utility classes, gives nothing."""
    for names in slot.names[:2]:
        if known := next((name for needed, name in _FIELDS if needed <= names), None):
            return known
    match = _PLAIN_CLASS.fullmatch(slot.name.strip())
    return match[1] if match and match[1] not in _FILLER and not set(match[1]).isdisjoint("aeiouy") else None


def name_by_values(texts: list[str]) -> str:
    """ "8 sizes" gives "sizes". The last resort is the name of the values' type."""
    if name := next((name for shape, name in _NAME_OF_VALUES if all(map(shape.fullmatch, texts))), None):
        return name
    nouns = [match[1].lower() for match in map(_COUNTED.fullmatch, texts) if match]
    return max(nouns, key=nouns.count) if len(nouns) == len(texts) else str(type_of(texts))
