from pathlib import Path

import click

from b2c_miner.cli.output import output_options, write_rows
from b2c_miner.storage.catalog.categories import list_categories, list_site_categories
from b2c_miner.storage.database import Database
from b2c_miner.storage.sites import find_site


@click.command()
@click.option("--store", help="Show this store's own hierarchy instead, by name or domain.")
@output_options
def command(store: str | None, form: str | None, output: Path | None) -> None:
    """Show the merged category tree, with each category's products and fields."""
    with Database.open().transaction() as cursor:
        if store:
            trails = list_site_categories(cursor, find_site(cursor, store).id)
            write_rows(("category", "source"), [(" > ".join(row.trail), row.source) for row in trails], form, output)
        else:
            rows = [(" > ".join(row.names), row.products, ", ".join(row.fields)) for row in list_categories(cursor)]
            write_rows(("category", "products", "fields"), rows, form, output)
