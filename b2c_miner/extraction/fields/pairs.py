"""Everything on a page that is laid out as a name beside a value, grouped by how it is laid out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, islice, takewhile

from lxml.html import HtmlElement

from b2c_miner.extraction.fields.layout import Layout
from b2c_miner.extraction.page import Page
from b2c_miner.extraction.styles import hides
from b2c_miner.extraction.text import BREAK, RenderedText

MAX_NAME, MAX_VALUE = 70, 1200
_COLONS = (":", "：")
_NAME_AND_VALUE = re.compile(r"[-•*·✔ ]*((?:[^:：.!?]|\.(?! [A-Z])){2,40}?) ?(?:: |：|(?<![\d ]):(?![/:)]))(.+)")
_LEADERS = ("—", "–", "-", "…", "...")
_EDGES = " :：\u200e\u200f\u200b"
_CELLS = frozenset({"td", "th", "dt", "dd"})
_SMALL_HEADINGS = ("h3", "h4", "h5", "h6")
_NO_NAMES = _CELLS | {"a"}
_has_digit = re.compile(r"\d").search
_VALUE_AND_UNIT = re.compile(r"[\d.,x× -]+\|[^\d\s]{1,6}")
# "2 reviews" and "$5" are no names, unlike "5G" and "3.5 mm jack".
_NAME_START = re.compile(r"[^\d$€£¥(].|\d(?:[A-Z]|[\d.,]{0,3} ?(?:mm|GHz)\b.)")
_MAX_ICON_LABEL = 12
_DASHED = re.compile(r"([^\d:.,!?]{3,25}) [-–—] (.{1,60})")
_STRIPE = re.compile(r"\b(?:odd|even|first|last)\b")
_HINT = re.compile(r"tooltip|popover|hint|help", re.IGNORECASE)


class Shape(StrEnum):
    TABLE = "table"
    """A table or a definition list."""
    COLON = "colon"
    BOXES = "boxes"
    """Two elements side by side, with nothing to say that the first is a name."""


@dataclass(frozen=True, slots=True)
class Pair:
    name: str
    value: str
    cell: HtmlElement
    """The element that holds the name."""
    start: int
    end: int


Group = tuple[Shape, object]


def tabled_pairs(page: Page) -> dict[Group, list[Pair]]:
    """Those in tables and definition lists."""
    return _grouped(chain(_table_pairs(page), _listed_pairs(page)))


def loose_pairs(layout: Layout, start: int, end: int) -> dict[Group, list[Pair]]:
    """Those of any other shape, between two offsets in the rendered text."""
    return _grouped(_free_pairs(layout, layout.page.text.run_at(start), layout.page.text.run_at(end)))


def _grouped(pairs: Iterator[tuple[Group, Pair]]) -> dict[Group, list[Pair]]:
    groups: dict[Group, list[Pair]] = {}
    for group, pair in pairs:
        if 0 < len(pair.name) <= MAX_NAME and 0 < len(pair.value) <= MAX_VALUE:
            groups.setdefault(group, []).append(pair)
    return groups


def _table_pairs(page: Page) -> Iterator[tuple[Group, Pair]]:
    text = page.text
    tables: dict[HtmlElement, list[list[HtmlElement]]] = {}
    for row in page.elements("tr"):
        start, end = text.span(row)
        table = row.getparent()
        if not 0 < end - start <= MAX_NAME + MAX_VALUE or table is None or table.tag == "thead":
            continue
        is_header = row is table[0] and row.find("td") is None and table.find("tr/td") is not None
        if not is_header and row.find(".//tr") is None:
            tables.setdefault(table, []).append(_cells(text, row))
    for table, rows in tables.items():
        group, is_doubled = (Shape.TABLE, _table_style(table)), _has_two_pairs_to_a_row(text, rows)
        if len(rows) == 1 and len(heads := _column_heads(table)) == len(rows[0]) > 2:
            rows[:] = map(list, zip(heads, rows[0], strict=True))
        for cells in _without_a_constant_column(text, rows):
            if len(cells) == 3 and _VALUE_AND_UNIT.fullmatch(f"{text.of(cells[1])}|{text.of(cells[2])}"):
                yield group, _pair(text, cells[0], text.span(cells[1])[0], text.span(cells[2])[1])
            elif len(cells) == 2 or (len(cells) == 4 and is_doubled):
                for name, value in zip(cells[::2], cells[1::2], strict=True):
                    pair = _pair(text, name, *text.span(value))
                    yield group, pair if pair.value else replace(pair, value=_icon_label(value))


def _without_a_constant_column(text: RenderedText, rows: list[list[HtmlElement]]) -> list[list[HtmlElement]]:
    """Each row may have a "?" that explains it, or a link to similar products."""
    wide = [cells for cells in rows if len(cells) == 3]
    for column in (1, 2) if len(wide) > 2 else ():
        said = {text.of(cells[column]) for cells in wide}
        if len(said) == 1 and (said <= {"?", "i"} or wide[0][column].find(".//a") is not None):
            return [cells[:column] + cells[column + 1 :] if len(cells) == 3 else cells for cells in rows]
    return rows


def _column_heads(part: HtmlElement) -> list[HtmlElement]:
    """A table of one row has its names above the values."""
    table = part if part.tag == "table" else next(part.iterancestors("table"), part)
    return table.findall(".//th")


def _cells(text: RenderedText, row: HtmlElement) -> list[HtmlElement]:
    """A row of more than two loses empty cells, a lone colon, the heading of a group of rows, and a box to tick."""
    cells = [*row.iterchildren("td", "th")]
    if len(cells) > 2:
        cells = [cell for cell in cells if text.of(cell).strip(_EDGES)]
    if len(cells) == 3 and cells[0].get("rowspan", "1") != "1":
        return cells[1:]
    return cells[:2] if len(cells) == 3 and cells[2].find(".//input") is not None else cells


def _has_two_pairs_to_a_row(text: RenderedText, rows: list[list[HtmlElement]]) -> bool:
    """The third column holds names, where in a size chart or a comparison it holds values as the second does."""
    full = [cells for cells in rows if len(cells) == 4 and cells[1].tag == "td"]
    names = [cell for cells in full for cell in cells[::2]]
    if 2 * sum(_is_marked_as_name(text, cell) for cell in names) > len(names):
        return True
    has_numbers = all(any(_has_digit(text.of(cells[column])) for cells in full) for column in (1, 3))
    return has_numbers and not any(_has_digit(text.of(cell)) for cell in names)


def _icon_label(cell: HtmlElement) -> str:
    """What a tick or a cross stands for."""
    labels = (icon.get("alt") or icon.get("aria-label") or icon.get("title") for icon in islice(cell.iter("*"), 4))
    return next((label for label in labels if label and len(label) <= _MAX_ICON_LABEL), "")


def _listed_pairs(page: Page) -> Iterator[tuple[Group, Pair]]:
    text = page.text
    for term in page.elements("dt"):
        values = []
        for sibling in islice(term.itersiblings("*"), 30):
            if sibling.tag != "dd":
                break
            values.append(sibling)
        if values and term in text.run_ranges:
            pair = _pair(text, term, text.span(values[0])[0], text.span(values[-1])[1])
            yield (Shape.TABLE, _style(term)), pair


def _free_pairs(layout: Layout, first: int, last: int) -> Iterator[tuple[Group, Pair]]:
    """Rows of any other elements, and lines of the form "Name: value". Blocks of other products are leapt over."""
    text = layout.page.text
    taken: dict[HtmlElement, int] = {}  # where the last value in each row ends: a value is not the next name
    resume = 0
    for index in range(max(first, 0), min(last, len(text.runs) - 1)):
        if index < resume:
            continue
        run, cell = text.runs[index], text.owners[index]
        if (":" in run or "：" in run) and (line := _line_pair(text, index)):
            found: tuple[Group, Pair] | None = (Shape.COLON, _list_around(cell)), line
        elif len(run) > MAX_NAME + 20 or (tag := cell.tag) in _NO_NAMES or not _NAME_START.match(run):
            continue
        elif tag == "li" and (dashed := _DASHED.fullmatch(run)):
            found = (Shape.BOXES, cell.getparent()), Pair(dashed[1], dashed[2], cell, *text.span(cell))
        else:
            found = _row_pair(text, index, taken)
        if found and not (resume := layout.end_of_others(found[1].cell) or 0):
            yield found


def _row_pair(text: RenderedText, index: int, taken: dict[HtmlElement, int]) -> tuple[Group, Pair] | None:
    cell, row = _name_cell(text, index)
    if row is None or cell.tag in _NO_NAMES or text.starts[index] < taken.get(row, 0):
        return None
    if not (end := _end_of_value(text, cell, row)):
        return None
    taken[row], after = end, text.run_ranges[cell][1]
    shape = Shape.COLON if _has_colon(text, after) else Shape.BOXES
    return (shape, _style(cell)), _pair(text, cell, text.starts[after + (text.runs[after] in _LEADERS)], end)


def _name_cell(text: RenderedText, index: int) -> tuple[HtmlElement, HtmlElement | None]:
    """The largest element that holds only this run, its colon and its tooltip, and the element around that."""
    cell, end = text.owners[index], index + 1
    row: HtmlElement | None = cell
    while row is not None:
        first, last = text.run_ranges[row]
        if first != index or (last != end and not _trails_a_name(text, row, end, last)):
            return cell, None if row is cell else row
        cell, end, row = row, last, row.getparent()
    return cell, None


def _trails_a_name(text: RenderedText, row: HtmlElement, first: int, last: int) -> bool:
    return last - first <= 2 and (text.runs[first:last] in ([":"], ["："]) or _is_hint(text.owners[first], row))


def _has_colon(text: RenderedText, value: int) -> bool:
    """Just before this run, or at its start."""
    return text.runs[value - 1].endswith(_COLONS) or text.runs[value].startswith(_COLONS)


def _is_hint(element: HtmlElement, within: HtmlElement) -> bool:
    lineage = takewhile(lambda node: node is not within, (element, *islice(element.iterancestors(), 3)))
    return any(node.tag == "button" or hides(node) or _HINT.search(node.get("class", "")) for node in lineage)


def _end_of_value(text: RenderedText, cell: HtmlElement, row: HtmlElement) -> int | None:
    (name, after), (first, last), following = text.run_ranges[cell], text.run_ranges[row], cell.getnext()
    if after >= last:
        return None
    value_first, value_last = (0, 0) if following is None else text.run_ranges.get(following, (0, 0))
    is_beside = value_first == after < value_last
    if first == name and last - after > 1 and text.runs[after] in _LEADERS:
        return text.starts[last]
    if _has_colon(text, after):
        if is_beside and cell.tag not in ("b", "strong") and text.runs[after] not in _COLONS:
            return text.starts[value_last]
        return min(text.string.find(BREAK, text.starts[after]), text.starts[last])
    if cell.tag in ("b", "strong") and following is not None and following.tag == "br" and text.owners[after] is row:
        return text.string.find(BREAK, text.starts[after]) if text.string[text.starts[name] - 1] == BREAK else None
    if first == name and last - first <= 30 and _has_one_more_part(text, cell, row):
        return text.starts[last]
    return text.starts[value_last] if is_beside and _alternates(text, cell, row) else None


def _has_one_more_part(text: RenderedText, cell: HtmlElement, row: HtmlElement) -> bool:
    rest = text.run_ranges[cell][1], text.run_ranges[row][1]
    if text.owners[rest[0]] is row:
        return cell.tag in ("b", "strong", "span", "label")
    return any(text.run_ranges[sibling] == rest for sibling in islice(cell.itersiblings("*"), 4))


def _alternates(text: RenderedText, cell: HtmlElement, row: HtmlElement) -> bool:
    """Names and values may take turns in one grid, told apart by their tags, their classes or only their places."""
    own = cell.tag, cell.get("class")
    later = [(one.tag, one.get("class")) for one in islice(cell.itersiblings("*"), 2)]
    if own not in later[:1]:
        earlier = [(one.tag, one.get("class")) for one in islice(cell.itersiblings("*", preceding=True), 2)]
        return bool(own[1] or cell.tag in _SMALL_HEADINGS) and own in later[1:] + earlier[1:]
    first, last = text.run_ranges[row]
    is_grid = cell.tag in ("div", "span") and last - first in range(6, 80, 2) and last - first == len(row)
    is_name = is_grid and (text.run_ranges[cell][0] - first) % 2 == 0
    return is_name and not any(map(_has_digit, text.runs[first:last:2]))


def _line_pair(text: RenderedText, index: int) -> Pair | None:
    start, run = text.starts[index], text.runs[index]
    if text.string[start - 1] != BREAK or text.owners[index].tag in ("dd", "th", "dt"):
        return None
    end = text.string.find(BREAK, start)
    if end - start > 300:
        return None
    is_bare_name = run.endswith(_COLONS) and text.run_ranges[text.owners[index]][1] > index + 1
    match = _NAME_AND_VALUE.fullmatch(text.between(start, end) if is_bare_name or not run.endswith(_COLONS) else "")
    return Pair(match[1].strip(_EDGES), match[2].strip(_EDGES), text.owners[index], start, end) if match else None


def _pair(text: RenderedText, cell: HtmlElement, start: int, end: int) -> Pair:
    value = text.between(start, min(end, start + 2 * MAX_VALUE))
    return Pair(_name(text, cell).strip(_EDGES), value.strip(_EDGES), cell, text.span(cell)[0], end)


def _name(text: RenderedText, cell: HtmlElement) -> str:
    """Without the tooltip that explains it."""
    first, last = text.run_ranges[cell]
    start, end = text.span(cell)
    if last - first > 1:
        hints = (index for index in range(first + 1, min(last, first + 4)) if _is_hint(text.owners[index], cell))
        end = text.starts[next(hints, last)]
        end = text.starts[first + 1] if end - start > MAX_NAME else end
    return text.between(start, end).removeprefix("? ")


def _is_marked_as_name(text: RenderedText, cell: HtmlElement) -> bool:
    return cell.tag == "th" or text.of(cell).endswith(_COLONS) or cell.find("b") is not None


def _style(cell: HtmlElement) -> object:
    """Rows of one style belong together, even when headings split them into several lists."""
    lineage = [cell, *islice(cell.iterancestors(), 3)]
    # Later classes tell rows apart: "row odd", "spec spec--weight".
    names = _STRIPE.sub("", lineage[1].get("class") or cell.get("class") or "").strip().partition(" ")[0]
    return *(node.tag for node in lineage), names or lineage[: 4 if cell.tag == "dt" else 3][-1]


def _table_style(part: HtmlElement) -> object:
    """A long specification is often a row of small tables."""
    table = part if part.tag == "table" else next(part.iterancestors("table"), part)
    if table.get("class"):
        return table.get("class"), [table, *islice(table.iterancestors(), 2)][-1]
    return table.getparent() if table[0].tag == "caption" or len(part) == 1 else table


def _list_around(element: HtmlElement) -> HtmlElement | None:
    return next(islice(element.iterancestors(), 1 if element.tag in ("span", "b", "strong") else 0, None), None)
