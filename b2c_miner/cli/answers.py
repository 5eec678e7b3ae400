"""Printing the answer to a query: for people in a terminal, and for programs exactly."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich.cells import cell_len
from rich.padding import Padding

from b2c_miner.cli.output import Command, console, plain, table, write_rows
from b2c_miner.search import Search
from b2c_miner.search.answers import Column, Kind, Table
from b2c_miner.search.errors import QueryError
from b2c_miner.storage.database import Database

ROWS_ON_SCREEN = 100
ROWS_IN_FILE = 1_000_000

_LEAST_TITLE_WIDTH = 20
_COLUMN_GAP = 3
_NUMBERS = (Kind.NUMBER, Kind.MONEY, Kind.PERCENT)


def limit_options(command: Command) -> Command:
    """Adds `--limit` and `--timeout`, to be passed on to `searching`."""
    seconds = click.FloatRange(0.001, 86_400)
    timeout = click.option(
        "--timeout", type=seconds, default=60, show_default=True, metavar="SECONDS", help="Give up after this long."
    )
    rows = f"At most this many rows.  [default: {ROWS_ON_SCREEN} on the screen, {ROWS_IN_FILE:,} otherwise]"
    return click.option("--limit", type=click.IntRange(1, 10**9), metavar="N", help=rows)(timeout(command))


class QueryCommand(click.Command):
    """Its arguments are the words of one query, which the function gets as `query`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # click would read the excluded word `-notebook` as short options, and write to a file called "tebook".
        return super().parse_args(ctx, [f" {word}" if re.match(r"-[^-].", word) else word for word in args])


query_argument = click.argument(
    "query", metavar="[QUERY]", nargs=-1, callback=lambda _, __, words: " ".join(map(str.strip, words))
)


def is_for_screen(form: str | None, output: Path | None) -> bool:
    return output is None and form in (None, "table")


@contextmanager
def searching(query: str, limit: int | None, timeout: float, *, for_screen: bool) -> Iterator[Search]:
    """A mistake in the query is shown with a mark beneath it."""
    try:
        yield Search(Database.open(), timeout, limit or (ROWS_ON_SCREEN if for_screen else ROWS_IN_FILE))
    except QueryError as error:
        mark = " " * cell_len(query[: error.start]) + "^" * max(1, cell_len(query[error.start : error.end]))
        raise click.ClickException(f"{error}\n  {plain(query).plain}\n  {mark}") from error


def write_table(answer: Table, form: str | None, output: Path | None) -> None:
    if not is_for_screen(form, output):
        write_rows(answer.names, answer.rows, form, output)
    elif answer.rows:
        _show(answer)
    notes = list(answer.notes)
    if not answer.rows:
        notes.append("Nothing matches.")
    elif answer.total > len(answer.rows):
        notes.append(f"These are the first {len(answer.rows):,} of {answer.total:,} rows. --limit gives more.")
    for note in notes:
        click.echo(plain(note).plain, err=True)


def _show(answer: Table) -> None:
    """A currency that all rows share is named once, beneath them."""
    texts = {
        column: [column.format(cell) for cell in cells]
        for column, cells in zip(answer.columns, zip(*answer.rows, strict=True), strict=True)
        if not column.is_detail
    }
    currencies = {text for column in texts if column.name == "currency" for text in texts[column]}
    if len(currencies) == 1 and "" not in currencies and any(column.kind is Kind.MONEY for column in texts):
        _print({column: cells for column, cells in texts.items() if column.name != "currency"})
        console().print(plain(f"Prices are in {currencies.pop()}."), style="dim")
    else:
        _print(texts)


def _print(texts: dict[Column, list[str]]) -> None:
    """As a table in which only the title wraps, or where that cannot fit, as a paragraph for each row."""
    screen = console()
    widths = {column: max(map(cell_len, (column.label, *cells))) for column, cells in texts.items()}
    needed = sum(
        min(width, _LEAST_TITLE_WIDTH) if column.name == "title" else width for column, width in widths.items()
    )
    rows = list(zip(*texts.values(), strict=True))
    if needed + _COLUMN_GAP * (len(texts) - 1) <= screen.width:
        printed = table([column.label for column in texts], rows)
        for shown, column in zip(printed.columns, texts, strict=True):
            shown.justify = "right" if column.kind in _NUMBERS else "left"
            shown.no_wrap = column.name != "title"
        screen.print(printed)
        return
    for row in rows:
        cells = sorted(zip(texts, row, strict=True), key=lambda cell: cell[0].name != "title")
        parts = [text if column.name == "title" else f"{column.label}: {text}" for column, text in cells if text]
        screen.print(plain("".join(parts[:1])), style="bold")
        screen.print(Padding.indent(plain(" · ".join(parts[1:])), 2))
