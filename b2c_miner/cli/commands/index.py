from pathlib import Path

import click

from b2c_miner.cli.answers import QueryCommand, is_for_screen, limit_options, query_argument, searching, write_table
from b2c_miner.cli.output import output_options, plain


@click.command(cls=QueryCommand)
@query_argument
@click.option("--own", metavar="SITE", help="Mark this site as your own, from now on.")
@limit_options
@output_options
def command(
    query: str, own: str | None, limit: int | None, timeout: float, form: str | None, output: Path | None
) -> None:
    """Show your own site's price index against each competitor."""
    with searching(query, limit, timeout, for_screen=is_for_screen(form, output)) as search:
        if own:
            search.mark_own(own)
        index = search.price_index(query)
    click.echo(plain(f"{index.own.name} against each competitor: 100 is level, and more is dearer.").plain, err=True)
    write_table(index.table, form, output)
