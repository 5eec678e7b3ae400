from pathlib import Path

import click

from b2c_miner.cli.output import output_options, write_rows
from b2c_miner.storage.database import Database
from b2c_miner.storage.dumps import DUMPS, dump
from b2c_miner.storage.sites import find_site


@click.command()
@click.argument("what", type=click.Choice(DUMPS))
@click.option("--store", help="Only this store, by name or domain.")
@output_options
def command(what: str, store: str | None, form: str | None, output: Path | None) -> None:
    """Write out the offers, their price history or the products (as CSV by default)."""
    database = Database.open()
    with database.transaction() as cursor:
        site_id = find_site(cursor, store).id if store else None
    write_rows(*dump(database, what, site_id=site_id), form, output, default="csv")
