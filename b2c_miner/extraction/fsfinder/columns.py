"""The columns of a list beyond title, price, link and picture, each under a readable name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lxml.html import HtmlElement

from b2c_miner.extraction.fsfinder.cells import Cell, Grid, Row
from b2c_miner.extraction.money import Label, label_of
from b2c_miner.extraction.page import Page
from b2c_miner.extraction.schema import type_of

_LABELLED = re.compile(r"([^\W\d][^:：]{0,34}?)\s*[:：]\s*(?!//)(.*)")
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+")
_CLASS_WORD = re.compile(r"[a-z]*[aeiouy][a-z]*")
# Words of layout and styling, which say nothing of what an element holds.
_FILLER = frozenset({
    "product", "products", "prod", "item", "card", "tile", "list", "listing", "grid", "row", "col", "cell", "box", "block",
    "wrap", "wrapper", "container", "inner", "content", "text", "txt", "info", "value", "link", "small", "large", "bold",
    "muted", "left", "right", "center", "top", "bottom", "flex", "inline", "font", "gray", "grey", "red", "green", "black",
    "white", "primary", "secondary", "body", "truncate", "clearfix", "span", "loop", "woocommerce", "element", "light",
})  # fmt: skip
_NAME_OF_AMOUNT = {
    Label.UNIT: "unit price",
    Label.INSTALMENT: "instalment",
    Label.SAVING: "saving",
    Label.SHIPPING: "shipping",
    Label.NET: "net price",
    Label.CONDITIONAL: "conditional price",
}
_MIN_SHARE = 0.2
_MAX_CELLS = 40
_MAX_VALUE_LENGTH = 500
_MAX_IN_A_SLOT = 3


class _Entry(NamedTuple):
    column: object
    label: str | None
    cell: Cell
    text: str


def read_columns(page: Page, grid: Grid, rows: list[tuple[Row, list[Cell]]]) -> list[dict[str, str]]:
    """For each row and the cells of its title, the other values by name."""
    headers = _table_headers(page, rows[0][0]) if rows else []
    entries = [list(_entries(grid, row, title, headers)) for row, title in rows]
    columns: dict[object, list[_Entry]] = defaultdict(list)
    for entry in (entry for found in entries for entry in found):
        columns[entry.column].append(entry)
    names = _names(columns, len(rows))
    return [{names[entry.column]: entry.text for entry in found if entry.column in names} for found in entries]


def side_amounts(page: Page, row: Row, taken: object) -> dict[str, str]:
    """The tile's unit price, instalment and so on."""
    labelled = ((label_of(page, amount), amount) for amount in reversed(row.amounts[:8]) if amount is not taken)
    return {_NAME_OF_AMOUNT[label]: amount.raw for label, amount in labelled if label in _NAME_OF_AMOUNT}


def _entries(grid: Grid, row: Row, title: list[Cell], headers: list[str]) -> Iterator[_Entry]:
    name = title[-1].text[:25] if title else "\n"
    label = None
    for cell in row.cells[:_MAX_CELLS]:
        slot, text = cell.slot, cell.text
        pending, label = label, None
        if slot.in_control or slot.is_unseen or cell in title or name in text or len(text) > _MAX_VALUE_LENGTH:
            continue
        if pair := (":" in text or "：" in text) and _LABELLED.fullmatch(text):
            pending, text = pair[1], pair[2]
        if not text or (cell.element.tag in ("dt", "th") and not headers):
            label = pending or text
        elif cell.has_amount and grid.priced:
            continue
        elif pending:
            yield _Entry(pending, pending, cell, text)
        elif header := _header_of(cell, row, headers):
            yield _Entry((header, cell.column), header, cell, text)
        elif cell.column[1] < _MAX_IN_A_SLOT and (not cell.is_constant or "brand" in slot.name):
            yield _Entry(cell.column, None, cell, text)


def _names(columns: dict[object, list[_Entry]], row_count: int) -> dict[object, str]:
    names = {}
    taken: Counter[str] = Counter()
    for column, entries in columns.items():
        first = entries[0]
        texts = {entry.text for entry in entries}
        if len(entries) < max(_MIN_SHARE * row_count, min(2, row_count)) or not any(map(str.isalnum, first.text)):
            continue
        written = _name_in(first.cell.slot.name)
        if not first.label and len(texts) == 1 and row_count > 1 and (first.cell.slot.in_link or not written):
            continue
        name = first.label or written or str(type_of([entry.text for entry in entries[:5]]))
        taken[name] += 1
        names[column] = name if taken[name] == 1 else f"{name} {taken[name]}"
    return names


@lru_cache(maxsize=2048)
def _name_in(classes: str) -> str | None:
    """ "product-card__delivery-time" gives "delivery time". A hashed or a utility class gives nothing."""
    for written in classes.split()[:3]:
        if any(map(str.isdecimal, written)) or ":" in written or written.startswith(("css-", "sc-", "js-", "text-")):
            continue
        parts = [part.lower() for part in _NAME_PARTS.findall(written.partition("--")[0])]
        telling = [part for part in parts if len(part) > 2 and part not in _FILLER and _CLASS_WORD.fullmatch(part)]
        if telling and 2 * sum(len(part) < 3 for part in parts) < len(parts):
            return " ".join(telling[-2:])
    return None


def _table_headers(page: Page, row: Row) -> list[str]:
    """The names in the table's first row, one for each column that they span."""
    root = row.tile.root
    table = next(root.iterancestors("table"), None) if root.tag == "tr" and len(row.tile.elements) == 1 else None
    first = None if table is None else next(table.iter("tr"))
    if first is None or first is root or _width(first) != _width(root):
        return []
    names = [page.text.of(cell).rstrip(":") for cell in first.iterchildren("th", "td") for _ in range(_span(cell))]
    return names if sum(map(bool, names)) > 1 and max(map(len, names)) <= 40 else []


def _header_of(cell: Cell, row: Row, headers: list[str]) -> str | None:
    if not headers:
        return None
    position = 0
    for box in row.tile.root.iterchildren("th", "td"):
        if cell.start < row.tile.text.span(box)[1]:
            return headers[position] if position < len(headers) else None
        position += _span(box)
    return None


def _width(row: HtmlElement) -> int:
    return sum(map(_span, row.iterchildren("th", "td")))


def _span(cell: HtmlElement) -> int:
    written = cell.get("colspan", "")[:2]
    return int(written) if written.isdecimal() else 1
