from pathlib import Path

import click

from b2c_miner.cli.answers import is_for_screen, limit_options, searching, write_table
from b2c_miner.cli.output import output_options
from b2c_miner.search import CHANGE_KINDS


@click.command()
@click.argument("words", metavar="[QUERY]", nargs=-1)
@click.option("--since", default="yesterday", show_default=True, metavar="WHEN", help="A date, or an age such as 7d.")
@click.option(
    "--kind", "kinds", type=click.Choice(CHANGE_KINDS), multiple=True, help="Only this kind; may be repeated."
)
@limit_options
@output_options
def command(
    words: tuple[str, ...],
    since: str,
    kinds: tuple[str, ...],
    limit: int | None,
    timeout: float,
    form: str | None,
    output: Path | None,
) -> None:
    """Report price moves, and new, delisted, sold-out and restocked offers."""
    query = " ".join(words)
    with searching(query, limit, timeout, for_screen=is_for_screen(form, output)) as search:
        write_table(search.changes(since, query, kinds=kinds), form, output)
