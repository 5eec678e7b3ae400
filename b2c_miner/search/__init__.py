"""The query language, and every question that the front ends ask of the database."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from b2c_miner.search.answers import Category, PriceIndex, Results, ShopTable, Store, Table
from b2c_miner.search.sheets import Comparison, Product
from b2c_miner.storage.database import Database

CHANGE_KINDS = ("drop", "rise", "new", "delisted", "restocked", "sold_out")


@dataclass(frozen=True, slots=True)
class Search:
    """Each call is one read-only transaction, stopped after `seconds`, that returns no more than `max_rows`."""

    database: Database
    seconds: float = 5
    max_rows: int = 100_000

    def check(self, query: str) -> None:
        """Raises QueryError for a query that could not be answered."""
        raise NotImplementedError

    def results(self, query: str, *, page: int = 1, per_page: int = 24) -> Results:
        raise NotImplementedError

    def table(self, query: str, *, limit: int | None = None) -> Table:
        raise NotImplementedError

    def shop_table(self, query: str, *, page: int = 1, per_page: int = 50) -> ShopTable:
        raise NotImplementedError

    def product(self, product_id: int) -> Product:
        raise NotImplementedError

    def compare(self, product_ids: Sequence[int]) -> Comparison:
        raise NotImplementedError

    def categories(self) -> list[Category]:
        raise NotImplementedError

    def stores(self) -> list[Store]:
        raise NotImplementedError

    def changes(
        self, since: str, query: str = "", *, kinds: Collection[str] = (), limit: int | None = None, offset: int = 0
    ) -> Table:
        raise NotImplementedError

    def price_index(self, query: str = "") -> PriceIndex:
        raise NotImplementedError

    def mark_own(self, site: str | None) -> None:
        raise NotImplementedError
