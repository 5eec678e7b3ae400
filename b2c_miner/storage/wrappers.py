"""The wrappers of every site, with all their versions, where every worker can read them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from b2c_miner.extraction.wrappers import SiteWrappers, Wrapper, WrapperError
from b2c_miner.extraction.wrappers.comparison import Comparison, widened
from b2c_miner.extraction.wrappers.editing import with_pins_of
from b2c_miner.storage.archive import decompress
from b2c_miner.storage.sql import Cursor, as_json, load_queries

queries = load_queries(__name__)

MOST_PER_SITE = 12
_LEAST_EVIDENCE = 3
_MOST_CONFLICTS = 0.2


class Status(StrEnum):
    ACTIVE = "active"
    OUTDATED = "outdated"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Stored:
    id: int
    site_id: int
    site: str
    status: Status
    reason: str | None
    compared: int
    conflicts: int
    wrapper: Wrapper
    note: str
    """Why this version was made."""
    changed_at: datetime


class Source(NamedTuple):
    html: str
    url: str


def list_wrappers(cursor: Cursor, site_id: int | None = None) -> list[Stored]:
    return _select(cursor, site_id=site_id)


def get_wrapper(cursor: Cursor, wrapper_id: int, version: int | None = None) -> Stored:
    if found := _select(cursor, wrapper_id=wrapper_id, version=version):
        return found[0]
    which = f"wrapper {wrapper_id}" + (f" with a version {version}" if version is not None else "")
    raise WrapperError(f"There is no {which}. `b2c-miner wrappers list` shows those that there are.")


def load(cursor: Cursor, site_id: int, *, with_outdated: bool = False) -> SiteWrappers:
    wanted = (Status.ACTIVE, Status.OUTDATED) if with_outdated else (Status.ACTIVE,)
    stored = sorted(list_wrappers(cursor, site_id), key=lambda one: one.status != Status.ACTIVE)
    return SiteWrappers(tuple(one.wrapper for one in stored if one.status in wanted))


def coverage(cursor: Cursor, site_id: int | None = None) -> dict[int, Counter[str | None]]:
    """For each site, how many of its record pages each template read when they were last fetched. None is none."""
    cursor.execute(queries["coverage"], {"site_id": site_id})
    pages: dict[int, Counter[str | None]] = defaultdict(Counter)
    for row in cursor:
        pages[row.site_id][row.template] = row.pages
    return pages


def lock_site(cursor: Cursor, site_id: int) -> None:
    """Until the transaction ends, nobody else changes the site's wrappers."""
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext('wrappers'), %s)", [site_id])


def adopt(cursor: Cursor, site_id: int, wrapper: Wrapper, *, even_if_rejected: bool = False) -> bool:
    """A template that is learned again becomes a new version of its wrapper, and keeps what was pinned."""
    known = list_wrappers(cursor, site_id)
    same = next((one for one in known if one.wrapper.template == wrapper.template), None)
    note = f"learned from {wrapper.learned_from} pages"
    if same is None:
        if sum(one.status == Status.ACTIVE for one in known) >= MOST_PER_SITE:
            return False
        cursor.execute(queries["add"], [site_id, wrapper.template])
        revise(cursor, cursor.fetchall()[0].id, wrapper, note)
    elif same.status == Status.REJECTED and not even_if_rejected:
        return False
    else:
        revise(cursor, same.id, with_pins_of(same.wrapper, wrapper), note)
        set_status(cursor, same.id, Status.ACTIVE)
    return True


def revise(cursor: Cursor, wrapper_id: int, wrapper: Wrapper, note: str) -> None:
    cursor.execute(queries["next_version"], [wrapper_id])
    version = cursor.fetchall()[0].version
    document = as_json(replace(wrapper, version=version).to_document())
    cursor.execute(queries["add_version"], [wrapper_id, version, document, note])


def set_status(cursor: Cursor, wrapper_id: int, status: Status, reason: str | None = None) -> None:
    cursor.execute(queries["set_status"], {"id": wrapper_id, "status": status, "reason": reason})


def note_comparison(cursor: Cursor, site_id: int, template: str, comparison: Comparison) -> None:
    """A wrapper that missed a field asks for it from now on. One that keeps contradicting is rejected."""
    lock_site(cursor, site_id)
    cursor.execute(queries["count_comparison"], [int(bool(comparison.conflicts)), site_id, template])
    for row in cursor.fetchall():
        if row.conflicts >= max(_LEAST_EVIDENCE, _MOST_CONFLICTS * row.compared) and comparison.conflicts:
            reason = f"it contradicted the general extractor on {row.conflicts} of {row.compared} pages"
            set_status(cursor, row.id, Status.REJECTED, f"{reason}, last on {', '.join(comparison.conflicts)}")
        elif comparison.missed:
            wrapper = get_wrapper(cursor, row.id).wrapper
            if (wider := widened(wrapper, comparison.missed)) != wrapper:
                revise(cursor, row.id, wider, f"it missed {', '.join(comparison.missed)}")


def retire_outdated(cursor: Cursor, site_id: int, pass_id: str) -> int:
    """Retire the wrappers that no longer fit the very pages that they used to read. Returns how many."""
    cursor.execute(queries["outdated"], {"site_id": site_id, "pass_id": pass_id})
    outdated = [row for row in cursor.fetchall() if row.lost >= _LEAST_EVIDENCE and 2 * row.lost > row.pages]
    for row in outdated:
        set_status(cursor, row.id, Status.OUTDATED, f"redesigned: {row.lost} of {row.pages} of its pages no longer fit")
    return len(outdated)


def candidate_pages(cursor: Cursor, site_id: int, pass_id: str, limit: int) -> list[Source]:
    """The record pages of a pass that no wrapper read, newest first."""
    return _pages(cursor, site_id, limit, template=None, any=False, pass_id=pass_id)


def record_pages(cursor: Cursor, site_id: int, limit: int, template: str | None = None) -> list[Source]:
    """The newest record pages of the site, or those that one template read."""
    return _pages(cursor, site_id, limit, template=template, any=template is None, pass_id=None)


def _pages(cursor: Cursor, site_id: int, limit: int, **filters: object) -> list[Source]:
    cursor.execute(queries["newest_pages"], {"site_id": site_id, "limit": limit, **filters})
    return [Source(html_to_unicode(row.content_type, decompress(row.zstd))[1], row.url) for row in cursor]


def _select(
    cursor: Cursor, *, wrapper_id: int | None = None, site_id: int | None = None, version: int | None = None
) -> list[Stored]:
    cursor.execute(queries["select"], {"id": wrapper_id, "site_id": site_id, "version": version})
    rows = (row._asdict() for row in cursor.fetchall())
    return [
        Stored(wrapper=Wrapper.from_document(row.pop("document")), status=Status(row.pop("status")), **row)
        for row in rows
    ]
