"""Rows of text from a CSV file or an xlsx workbook, one at a time."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal
from itertools import islice
from typing import IO, NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from b2c_miner.errors import MinerError

SEPARATORS = "\t;,|"
"""In order of preference: a comma is also a decimal mark, so it loses a tie with a semicolon."""
SAMPLE_LINES = 50
ZIP_SIGNATURE = b"PK\x03\x04"
SPREADSHEET_DIGITS = 15


class TableError(MinerError):
    pass


class Row(NamedTuple):
    number: int
    """As an editor or a spreadsheet shows it, from 1."""
    cells: tuple[str, ...]
    """Stripped, and without trailing empty cells, so a row may be shorter than its header."""
    sheet: str | None = None


def read_rows(stream: IO[bytes], name: str) -> Iterator[Row]:
    """The non-empty rows of a seekable stream, sheet after sheet. `name` is what error messages call it."""
    is_workbook = stream.read(len(ZIP_SIGNATURE)) == ZIP_SIGNATURE
    stream.seek(0)
    for row in _workbook_rows(stream, name) if is_workbook else _csv_rows(stream, name):
        cells = [cell.strip() for cell in row.cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield row._replace(cells=tuple(cells))


def _csv_rows(stream: IO[bytes], name: str) -> Iterator[Row]:
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
    number = 1
    try:
        separator = _separator(list(islice(text, SAMPLE_LINES)))
        text.seek(0)
        # Strict, or a quote that is never closed would swallow the rest of the file. Tabbed feeds do not escape quotes.
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=separator != "\t")
        for cells in reader:
            if not (number == 1 and cells and cells[0].lower().startswith("sep=")):
                yield Row(number, tuple(cells))
            number = reader.line_num + 1
    except UnicodeDecodeError as error:
        raise TableError(f'{name} is not UTF-8 text: save it as "CSV UTF-8" or as xlsx') from error
    except csv.Error as error:
        raise TableError(f"{name}, line {number}: {error}; check its quotation marks") from error
    finally:
        if not stream.closed:
            text.detach()  # The stream stays the caller's to close.


def _separator(lines: list[str]) -> str:
    """The one that splits the most lines into the same number of cells."""

    def regularity(separator: str) -> tuple[int, int]:
        rows = csv.reader((line for line in lines if not line.startswith("#")), delimiter=separator)
        widths = [len(row) for row in rows if len(row) > 1]
        return len(widths), max(Counter(widths).values(), default=0)

    best = max(SEPARATORS, key=regularity)
    return best if any(regularity(best)) else ","


def _workbook_rows(stream: IO[bytes], name: str) -> Iterator[Row]:
    import openpyxl  # Slow to load, and most files are text.

    try:
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # type: ignore[attr-defined]  # Some writers state a wrong size.
            for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
                yield Row(number, tuple(map(_cell_text, values)), sheet.title)
    except (BadZipFile, KeyError, OSError, ParseError, SyntaxError, ValueError) as error:
        raise TableError(f"{name} is not a readable xlsx workbook: save it as xlsx or CSV") from error


def _cell_text(value: object) -> str:
    match value:
        case None:
            return ""
        case float():
            # As the spreadsheet shows it: no binary noise, and no exponent in a barcode.
            return format(Decimal(f"{value:.{SPREADSHEET_DIGITS}g}"), "f")
        case datetime():
            return value.date().isoformat() if value.time() == time() else value.isoformat()
        case _:
            return str(value)
