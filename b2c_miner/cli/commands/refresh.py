import sys
import time
from datetime import timedelta

import click

from b2c_miner import jobs
from b2c_miner.cli.crawling import INTERRUPTED, crawl_options, live_progress, print_summary, settings_from
from b2c_miner.cli.durations import Duration


@click.command()
@click.option("--every", type=Duration(), help="Keep running, and look for due pages this often: 30m, 6h.")
@click.option("--max-age", type=Duration(), help="Revisit what is older than this, due or not. 0s means everything.")
@crawl_options
def command(
    every: timedelta | None, max_age: timedelta | None, delay: float | None, workers: int, overrides: tuple[str, ...]
) -> None:
    """Revisit the pages that are due, to keep prices up to date."""
    settings = settings_from(overrides, MINER_DELAY=delay)
    while True:
        with live_progress() as progress:
            report = jobs.refresh(max_age=max_age, settings=settings, workers=workers, observer=progress)
        print_summary(report)
        if report.is_interrupted:
            sys.exit(INTERRUPTED)
        if not report.sites:
            click.echo("Nothing is due.", err=True)
        if not every:
            break
        time.sleep(max(every.total_seconds() - report.seconds, 0))
    if report.sites and not report.pages and not any(site.delisted for site in report.sites):
        raise click.ClickException("No page could be fetched.")
