"""What every view reaches for: the database, the search and the signed-in user."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import cast

from flask import abort, current_app, flash, g

from b2c_miner.errors import MinerError
from b2c_miner.search import Search
from b2c_miner.storage.accounts import NotFoundError
from b2c_miner.storage.accounts.users import User
from b2c_miner.storage.database import Database, DatabaseUnavailableError
from b2c_miner.storage.sql import Cursor


def database() -> Database:
    return cast(Database, current_app.extensions["database"])


def transaction() -> AbstractContextManager[Cursor]:
    return database().transaction()


def search() -> Search:
    return Search(database())


def visitor() -> User | None:
    return cast(User | None, g.get("user"))


def member() -> User:
    return visitor() or abort(401)


@contextmanager
def attempt(success: str | None = None) -> Iterator[Cursor]:
    """A transaction whose outcome the next page shows. A refusal ends the block and goes no further."""
    try:
        with transaction() as cursor:
            yield cursor
    except (NotFoundError, DatabaseUnavailableError):
        raise
    except MinerError as error:
        flash(shortened(str(error)), "error")
    else:
        if success:
            flash(success, "success")


def shortened(message: str) -> str:
    """A flashed message travels in a cookie, and a browser drops a cookie of more than 4 KB."""
    return message if len(message) <= 300 else f"{message[:300]}…"
