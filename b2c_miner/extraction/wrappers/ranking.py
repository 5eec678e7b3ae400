"""Which columns are the record, and which are the page around it."""

import math
from collections.abc import Container, Sequence
from statistics import fmean, median

from b2c_miner.extraction.labelled import enclosing
from b2c_miner.extraction.patterns import WORD
from b2c_miner.extraction.styles import is_hidden
from b2c_miner.extraction.wrappers.columns import Column, Kind
from b2c_miner.extraction.wrappers.sample import Cell, Sample
from b2c_miner.extraction.wrappers.shapes import usual_shape

FIELDS_PER_PAGE = 38
_LEAST_MERIT = 2.0
_REACH = 40
"""In texts from the title: a record thins out at about this distance."""
_SECTION = 5
"""More texts than this after one label are a menu or a section rather than a value."""
_FURNITURE = frozenset({"nav", "footer", "button", "aside"})
_KIND_MERIT = {
    Kind.LABELLED: 3.0,
    Kind.HEADED: 1.0,
    Kind.SHAPED: 0.5,
    Kind.LISTED: 0.0,
    Kind.STYLED: 0.0,
    Kind.PLACED: 0.0,
}
_HEADING_MERIT = {"h1": 1.0, "h2": 0.4, "h3": 0.2}


def title_column(sample: Sample, columns: Sequence[Column]) -> Column | None:
    """The one that is most like the part of the <title> that varies."""
    titles = [_words(page.title) for page in sample.pages]
    shared = frozenset.intersection(*titles)

    def merit(column: Column) -> float:
        agreement = 0.0
        for number, value in column.values.items():
            own, wanted = _words(value), titles[number] - shared or titles[number]
            agreement += len(own & titles[number]) / max(len(own), 1) * (len(own & wanted) / max(len(wanted), 1)) ** 0.5
        first = column.firsts[0]
        heading = enclosing(first.holder, _HEADING_MERIT)
        return (
            2 * agreement / len(sample.pages)
            + (0.0 if heading is None else _HEADING_MERIT[str(heading.tag)]) * len(column.cells) / len(sample.pages)
            + len(set(column.values.values())) / len(sample.pages)
            - 0.1 * math.log2(sample.crowd(first))
            - 0.1 * first.path.guesses
            - 0.01 * len(column.cells[first.page])
        )

    candidates = [
        column
        for column in columns
        if column.kind in (Kind.PLACED, Kind.LABELLED)
        and 2 * len(column.cells) > len(sample.pages)
        and max(map(len, column.values.values())) < 300
    ]
    best = max(candidates, key=merit, default=None)
    return best if best and merit(best) >= 1 else None


class Ranking:
    def __init__(self, sample: Sample, title: Column | None, labelled: Container[Cell]) -> None:
        self._sample = sample
        self._labelled = labelled
        self._title = title
        self._title_runs = {cell.page: cell.run for cell in title.firsts} if title else {}
        self._page_names = [
            _words(f"{page.title} {page.url.partition('//')[2].partition('/')[2]}") for page in sample.pages
        ]

    def choose(self, columns: Sequence[Column]) -> list[Column]:
        """The best columns that say something new, as many as a record can sensibly have, in page order."""
        merits = {column: self.merit(column) for column in columns if column is not self._title}
        chosen = [self._title] if self._title else []
        room = FIELDS_PER_PAGE * len(self._sample.pages)
        for column in sorted(merits, key=merits.__getitem__, reverse=True):
            if merits[column] < _LEAST_MERIT or room <= 0:
                break
            if not any(_repeats(column, other) for other in chosen):
                chosen.append(column)
                room -= len(column.cells)
        return sorted(chosen, key=lambda column: (column is not self._title, self._offset(column)))

    def merit(self, column: Column) -> float:
        sample, firsts = self._sample, column.firsts
        coverage = len(firsts) / len(sample.pages)
        offset = self._offset(column)
        nearness = math.exp(-max(offset, -2 * offset) / _REACH)
        is_novel = column.varies and not all(
            sample.is_constant(cell) for cells in column.cells.values() for cell in cells
        )
        length = median(map(len, column.values.values()))
        merit = _KIND_MERIT[column.kind] + 3 * nearness + 2.5 * is_novel + 3 * (coverage - 1)
        merit += 2 * fmean(self._names_the_page(number, value) for number, value in column.values.items())
        merit += 1.5 * bool(usual_shape(column.values.values()))
        merit -= 1.0 * (length > 150) + 1.0 * (length < 2)
        merit -= 1.5 * fmean(self._is_out_of_sight(cell) for cell in firsts)
        merit += 2.0 * (enclosing(firsts[0].holder, ("h1",)) is not None)
        if column.locator.label:
            merit -= (
                0.0 if column.locator.part is None or column.kind == Kind.HEADED else 1.5 + 0.5 * column.locator.part
            )
            merit -= 1.0 * column.locator.below + 0.7 * math.log2(column.namesakes)
            is_section = column.extent > (_SECTION if is_novel else _SECTION / 2)
            return merit - 1.5 * is_section - 2.0 * (not is_novel and (column.kind == Kind.HEADED or is_section))
        crowd = median(sample.crowd(cell) for cell in firsts)
        merit -= (0.3 if column.kind == Kind.LISTED else 0.7) * math.log2(crowd)
        merit -= 0.1 * firsts[0].path.guesses * (column.kind == Kind.PLACED)
        return merit - 1.0 * (not is_novel) - 3.0 * fmean(cell in self._labelled for cell in firsts)

    def _offset(self, column: Column) -> float:
        return median(cell.run - self._title_runs.get(cell.page, 0) for cell in column.firsts)

    def _names_the_page(self, number: int, value: str) -> bool:
        """A text that the page's <title> or address repeats is data, even if every sampled page has it."""
        words = _words(value)
        return bool(words) and len(value) > 2 and words <= self._page_names[number]

    def _is_out_of_sight(self, cell: Cell) -> bool:
        return enclosing(cell.holder, _FURNITURE) is not None or is_hidden(self._sample.pages[cell.page], cell.holder)


def _repeats(column: Column, other: Column) -> bool:
    """It says nothing that the other does not. Two labels are two fields even where their values agree."""
    same = [number for number, value in column.values.items() if _plain(other.values.get(number, "")) == _plain(value)]
    if len(same) < len(column.values):
        # A place that drifts from one field's value to another's.
        is_steadier = other.kind in (Kind.LABELLED, Kind.SHAPED) and len(other.values) >= len(column.values)
        return (
            column.kind in (Kind.PLACED, Kind.STYLED)
            and is_steadier
            and column.varies
            and 2 * len(same) > len(column.values)
        )
    if column.kind == Kind.LABELLED and column.locator.part is None and other.locator.label != column.locator.label:
        return False
    return column.varies or all(column.cells[number] == other.cells[number] for number in same)


def _plain(value: str) -> str:
    return "".join(WORD.findall(value.lower()))


def _words(text: str) -> frozenset[str]:
    return frozenset(WORD.findall(text.lower().replace("_", " ")))
