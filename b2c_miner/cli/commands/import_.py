from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import click
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from b2c_miner.cli.output import console, plain, write_rows
from b2c_miner.extraction.formats.findings import Origin, Skipped
from b2c_miner.importing import File, Import, files_under, given_origin
from b2c_miner.storage.database import Database
from b2c_miner.storage.imports import Importer

SKIPS_SHOWN = 50


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--store", help="The shop that the files belong to, by name or address. Otherwise their links tell.")
@click.option("--date", type=click.DateTime(), help="When their prices held, in UTC. Otherwise each file's own date.")
@click.option("--currency", metavar="CODE", help="The currency of prices that name none.")
@click.option("--decimal-mark", type=click.Choice([".", ","]), help='How to read a price such as "1.299".')
@click.option("--dry-run", is_flag=True, help="Read the files and report their faults, but store nothing.")
@click.option("-v", "--verbose", is_flag=True, help=f"Report every skipped record, not only the first {SKIPS_SHOWN}.")
def command(
    paths: tuple[Path, ...],
    store: str | None,
    date: datetime | None,
    currency: str | None,
    decimal_mark: str | None,
    dry_run: bool,
    verbose: bool,
) -> None:
    """Import web archives, saved pages, feeds, price lists and documents, or folders of them."""
    given = given_origin(date and date.replace(tzinfo=UTC), currency, decimal_mark)
    files = files_under(paths)
    importer = None if dry_run else Importer(Database.open(), store)
    job = _run(importer, given, files, verbose=verbose)
    if importer and importer.records_by_store:
        write_rows(["store", "records"], importer.records_by_store.most_common())
    for name in sorted(importer.unaddressed) if importer else ():
        console(stderr=True).print(plain(f'Nothing says whose prices "{name}" holds. Name the shop with --store.'))
    console().print(job.summary())
    if job.has_failed:
        raise SystemExit(1)


def _run(importer: Importer | None, given: Origin, files: list[File], *, verbose: bool) -> Import:
    errors, numbers = console(stderr=True), count(1)

    def report(skipped: Skipped) -> None:
        errors.print(plain(f"Skipped {skipped}"), soft_wrap=True)

    def on_skip(skipped: Skipped) -> None:
        if verbose or (number := next(numbers)) <= SKIPS_SHOWN:
            report(skipped)
        elif number == SKIPS_SHOWN + 1:
            errors.print("More records were skipped. --verbose shows them all.")

    columns = ("Importing", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as progress:
        task = progress.add_task("", total=sum(file.size for file in files))
        job = Import(importer, given, on_skip, report, lambda done: progress.update(task, completed=done))
        job.run(files)
    return job
