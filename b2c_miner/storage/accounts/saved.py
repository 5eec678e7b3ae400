"""Saved queries and column layouts. Saving under a name that is in use replaces what had it."""

from collections.abc import Sequence
from dataclasses import dataclass

from b2c_miner.storage.accounts.owned import check_quota
from b2c_miner.storage.sql import Cursor, load_queries

queries = load_queries(__name__)


@dataclass(frozen=True, slots=True)
class SavedQuery:
    id: int
    name: str
    query: str
    view: str


@dataclass(frozen=True, slots=True)
class Layout:
    id: int
    name: str
    columns: list[str]


def save_query(cursor: Cursor, user_id: int, name: str, query: str, view: str) -> None:
    cursor.execute(queries["save_query"], {"user_id": user_id, "name": name, "query": query, "view": view})
    check_quota(cursor, "queries", user_id)


def list_queries(cursor: Cursor, user_id: int) -> list[SavedQuery]:
    cursor.execute(queries["queries"], [user_id])
    return [SavedQuery(*row) for row in cursor]


def save_layout(cursor: Cursor, user_id: int, name: str, columns: Sequence[str]) -> Layout:
    cursor.execute(queries["save_layout"], {"user_id": user_id, "name": name, "columns": list(columns)})
    [row] = cursor.fetchall()
    check_quota(cursor, "layouts", user_id)
    return Layout(*row)


def list_layouts(cursor: Cursor, user_id: int) -> list[Layout]:
    cursor.execute(queries["layouts"], [user_id])
    return [Layout(*row) for row in cursor]
