from collections.abc import Callable
from pathlib import Path

import click

from b2c_miner.cli.output import console, output_options, plain, write_rows
from b2c_miner.storage import sites
from b2c_miner.storage.database import Database
from b2c_miner.storage.sql import Cursor

site_arguments = click.argument("names", metavar="SITE...", nargs=-1, required=True)


@click.group()
def command() -> None:
    """List, approve, reject, pause and resume sites. A SITE is a domain, a URL or a name."""


@command.command("list")
@click.option("--status", type=click.Choice([status.value for status in sites.Status]), help="Only these.")
@output_options
def list_(status: str | None, form: str | None, output: Path | None) -> None:
    """Show every known site, and how a discovered one was found."""
    columns = ("key", "name", "role", "status", "status_reason", "found_how", "found_on")
    with Database.open().transaction() as cursor:
        found = sites.list_sites(cursor, status=sites.Status(status) if status else None)
    write_rows(columns, ([getattr(site, name) for name in columns] for site in found), form, output)


@command.command()
@site_arguments
def approve(names: tuple[str, ...]) -> None:
    """Let the next `scrapy crawl smart` or `schedule` crawl discovered sites."""
    _decide(names, sites.activate, "approved")


@command.command()
@site_arguments
def reject(names: tuple[str, ...]) -> None:
    """Never crawl these sites, however often they are found."""
    _decide(names, sites.reject, "rejected")


@command.command()
@site_arguments
def pause(names: tuple[str, ...]) -> None:
    """Stop fetching from sites. Their queues are kept."""
    _decide(names, sites.pause, "paused")


@command.command()
@site_arguments
def resume(names: tuple[str, ...]) -> None:
    """Go on with paused sites."""
    _decide(names, sites.activate, "resumed")


def _decide(names: tuple[str, ...], change: Callable[[Cursor, int], None], done: str) -> None:
    with Database.open().transaction() as cursor:
        chosen = [sites.find_site(cursor, name) for name in names]
        for site in chosen:
            change(cursor, site.id)
    for site in chosen:
        console(stderr=True).print(plain(f"{site.name}: {done}."))
