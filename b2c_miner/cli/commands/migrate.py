import click

from b2c_miner.storage.database import Database


@click.command()
def command() -> None:
    """Bring the database's schema up to date. Every command does so by itself; a deployment runs this first."""
    Database.open().close()
    click.echo("The schema is up to date.", err=True)
