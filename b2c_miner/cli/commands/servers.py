import signal
from contextlib import suppress

import click

from b2c_miner import local
from b2c_miner.storage.database import Database


@click.command()
def command() -> None:
    """Keep the private Postgres and Redis running, for psql, pg_dump or a BI tool, until Ctrl-C."""
    servers = local.private_servers()
    Database.open(servers.postgres_url()).close()
    click.echo(f"B2C_MINER_DATABASE_URL='{servers.postgres_url()}'\nB2C_MINER_REDIS_URL='{servers.redis_url()}'")
    click.echo("Running until Ctrl-C.", err=True)
    with suppress(KeyboardInterrupt):
        signal.pause()
