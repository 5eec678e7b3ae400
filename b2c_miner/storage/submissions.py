"""Which sites are due for a crawl, and which have been handed to scrapyd already."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta

from b2c_miner.storage import passes
from b2c_miner.storage.sql import Cursor, load_queries

queries = load_queries(__name__)

REST = timedelta(minutes=30)
"""The least time between two jobs for one site, so that one that keeps failing is not tried every minute."""
SILENCE = timedelta(hours=6)
"""For this long, a server that does not answer may still be running its jobs."""


def due(cursor: Cursor, live_jobs: Mapping[str, Collection[str]], traverse_every: timedelta) -> dict[str, list[str]]:
    """Site keys by spider. `live_jobs` has the jobs of each server that answers. Schedulers take turns until commit."""
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext('submissions'))")
    servers = {"servers": list(live_jobs), "live_jobs": [job for jobs in live_jobs.values() for job in jobs]}
    cursor.execute(
        queries["free_sites"], {**servers, "traverse_every": traverse_every, "rest": REST, "silence": SILENCE}
    )
    free = cursor.fetchall()
    with_old_pages = {site.key for site in passes.sites_with_old_pages(cursor, None)}
    return {
        "smart": [site.key for site in free if site.needs_traversal],
        "refresh": [site.key for site in free if not site.needs_traversal and site.key in with_old_pages],
    }


def record(cursor: Cursor, job_id: str, server: str, keys: Sequence[str]) -> None:
    cursor.execute(queries["record"], {"job_id": job_id, "server": server, "keys": list(keys)})


def forget(cursor: Cursor, job_id: str) -> None:
    cursor.execute("DELETE FROM crawl.submissions WHERE job_id = %s", [job_id])
