"""When each page is worth fetching again."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from b2c_miner.record import PageKind
from b2c_miner.storage.database import Database
from b2c_miner.storage.sql import Cursor, load_queries

queries = load_queries(__name__)

SHORTEST = timedelta(hours=3)
LONGEST = timedelta(days=7)
VOUCHED_FOR = timedelta(days=14)


class DuePage(NamedTuple):
    site_id: int
    url: str
    kind: str
    etag: str | None
    last_modified: str | None


def reschedule(cursor: Cursor, capture_ids: Sequence[int]) -> None:
    """Halve a page's interval when something on it has moved, and stretch it by half when nothing has."""
    cursor.execute(queries["reschedule"], {"captures": list(capture_ids), "shortest": SHORTEST, "longest": LONGEST})


def due_pages(
    database: Database,
    kind: PageKind,
    *,
    before: datetime,
    max_age: timedelta | None = None,
    site_id: int | None = None,
) -> Iterator[DuePage]:
    """Due pages of active sites that were last fetched `before` a time. `max_age` overrides each page's interval.

    Ask for the lists first, and for the product pages once those are stored: an item that its list still shows
    at the same price needs no visit of its own.
    """
    parameters = {"kind": kind, "before": before, "max_age": max_age, "site_id": site_id}
    limits = {"longest": LONGEST, "vouched_for": VOUCHED_FOR}
    return (DuePage(*row) for row in database.stream(queries["due"], parameters | limits))
