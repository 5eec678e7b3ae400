"""What saved queries, layouts, vertical pages and watches have in common: each belongs to one user."""

from typing import Literal

from psycopg2.sql import SQL, Identifier

from b2c_miner.storage.accounts import AccountError, NotFoundError
from b2c_miner.storage.sql import Cursor

Kind = Literal["queries", "layouts", "verticals", "watches"]

MOST_PER_USER = 500


def remove(cursor: Cursor, kind: Kind, user_id: int, thing_id: int) -> None:
    statement = SQL("DELETE FROM accounts.{} WHERE user_id = %s AND id = %s").format(Identifier(kind))
    cursor.execute(statement, [user_id, thing_id])
    if not cursor.rowcount:
        raise NotFoundError(f"That is not one of your {kind}.")


def check_quota(cursor: Cursor, kind: Kind, user_id: int) -> None:
    """Call it after adding: raising rolls the addition back."""
    statement = SQL("SELECT FROM accounts.{} WHERE user_id = %s OFFSET %s").format(Identifier(kind))
    cursor.execute(statement, [user_id, MOST_PER_USER])
    if cursor.rowcount:
        raise AccountError(f"You have {MOST_PER_USER} {kind}, which is the limit. Delete one first.")
