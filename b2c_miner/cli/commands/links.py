from pathlib import Path

import click

from b2c_miner.cli.output import output_options, write_rows
from b2c_miner.storage.database import Database
from b2c_miner.storage.links import links_of

COLUMNS = ("record", "field", "entry", "relation", "class", "site", "title", "url")


@click.command()
@output_options
def command(form: str | None, output: Path | None) -> None:
    """Show the records on other sites that records refer to, and which of their claims are confirmed."""
    with Database.open().transaction() as cursor:
        links = links_of(cursor)
    rows = []
    for link in links:
        target = link.target
        found = (target.record_class, target.site, target.title, target.url) if target else (None,) * 4
        rows.append((link.title, link.field, link.entry, link.relation, *found))
    write_rows(COLUMNS, rows, form, output)
