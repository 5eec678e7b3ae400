from pathlib import Path

import click

from b2c_miner.cli.answers import QueryCommand, is_for_screen, limit_options, query_argument, searching, write_table
from b2c_miner.cli.output import output_options
from b2c_miner.search import CHANGE_KINDS


@click.command(cls=QueryCommand)
@query_argument
@click.option("--since", default="yesterday", show_default=True, metavar="WHEN", help="A date, or an age such as 7d.")
@click.option(
    "--kind", "kinds", type=click.Choice(CHANGE_KINDS), multiple=True, help="Only this kind; may be repeated."
)
@limit_options
@output_options
def command(
    query: str,
    since: str,
    kinds: tuple[str, ...],
    limit: int | None,
    timeout: float,
    form: str | None,
    output: Path | None,
) -> None:
    """Report price moves, and new, delisted, sold-out and restocked offers."""
    with searching(query, limit, timeout, for_screen=is_for_screen(form, output)) as search:
        write_table(search.changes(since, query, kinds=kinds), form, output)
