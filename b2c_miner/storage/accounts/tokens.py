"""The secrets by which a signed-in browser or an API client is known. The database can withdraw them at once."""

import hashlib
import secrets
from datetime import timedelta
from enum import StrEnum

from b2c_miner.storage.accounts.users import User, user_of
from b2c_miner.storage.sql import Cursor, load_queries

queries = load_queries(__name__)

SESSION_LIFETIME = timedelta(days=30)


class Purpose(StrEnum):
    SESSION = "session"
    API = "api"


def issue(cursor: Cursor, user_id: int, purpose: Purpose) -> str:
    """A user has any number of sessions, which expire, and one API token, which the next replaces."""
    token = secrets.token_urlsafe(32)
    lifetime = SESSION_LIFETIME if purpose is Purpose.SESSION else None
    parameters = {"digest": _digest(token), "user_id": user_id, "purpose": purpose, "lifetime": lifetime}
    cursor.execute(queries["issue"], parameters)
    return token


def holder(cursor: Cursor, token: str, purpose: Purpose) -> User | None:
    cursor.execute(queries["holder"], {"digest": _digest(token), "purpose": purpose})
    row = cursor.fetchone()
    return user_of(row) if row else None


def withdraw(cursor: Cursor, token: str) -> None:
    cursor.execute("DELETE FROM accounts.tokens WHERE digest = %s", [_digest(token)])


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
