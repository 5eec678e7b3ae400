"""Vertical search pages: a query with its own facets and columns, which its author may publish."""

import re
from dataclasses import asdict, dataclass
from typing import Any

from psycopg2.errors import UniqueViolation

from b2c_miner.storage.accounts import AccountError, NotFoundError
from b2c_miner.storage.accounts.owned import check_quota
from b2c_miner.storage.sql import Cursor, load_queries

queries = load_queries(__name__)

SLUG = re.compile(r"[a-z0-9][a-z0-9-]{1,59}")


@dataclass(frozen=True, slots=True)
class Design:
    slug: str
    title: str
    description: str
    query: str
    facets: list[str]
    columns: list[str]
    view: str
    is_published: bool


@dataclass(frozen=True, slots=True)
class Vertical:
    id: int
    author_id: int
    author: str
    design: Design


def save_vertical(cursor: Cursor, user_id: int, design: Design, vertical_id: int | None = None) -> None:
    """Adds a page, or changes the user's own page of that id."""
    if not SLUG.fullmatch(design.slug):
        raise AccountError("The address has 2 to 60 small letters (a to z), digits or hyphens.")
    try:
        parameters = {"id": vertical_id, "user_id": user_id, **asdict(design)}
        cursor.execute(queries["add" if vertical_id is None else "change"], parameters)
    except UniqueViolation as error:
        raise AccountError(f"The address “{design.slug}” is taken.") from error
    if not cursor.rowcount:
        raise NotFoundError("That is not one of your pages.")
    check_quota(cursor, "verticals", user_id)


def find_vertical(cursor: Cursor, slug: str, reader_id: int | None) -> Vertical:
    """Only its author finds a draft."""
    cursor.execute(queries["find"], {"slug": slug, "reader_id": reader_id})
    if row := cursor.fetchone():
        return _vertical(row)
    raise NotFoundError("No page is published at this address.")


def published_verticals(cursor: Cursor) -> list[Vertical]:
    cursor.execute(queries["list"], {"author_id": None})
    return [_vertical(row) for row in cursor]


def own_verticals(cursor: Cursor, user_id: int) -> list[Vertical]:
    cursor.execute(queries["list"], {"author_id": user_id})
    return [_vertical(row) for row in cursor]


def unpublish(cursor: Cursor, vertical_id: int) -> None:
    """For administrators: the page goes back to its author as a draft."""
    cursor.execute("UPDATE accounts.verticals SET is_published = false WHERE id = %s", [vertical_id])


def _vertical(row: Any) -> Vertical:
    design = Design(
        row.slug, row.title, row.description, row.query, row.facets, row.columns, row.view, row.is_published
    )
    return Vertical(row.id, row.user_id, row.author, design)
