"""The candidate index, read and written once for a whole batch of offers."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from b2c_miner.catalog.matching.keys import LONGEST_POSTING, MANY_SITES, Posting, code_keys, shortlist, word_keys
from b2c_miner.catalog.members import Member
from b2c_miner.storage.sql import Cursor, as_json, load_queries

queries = load_queries(__name__)


def hashed(keys: Iterable[str]) -> list[int]:
    return [int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=8).digest(), signed=True) for key in keys]


class Index:
    """The postings of these offers' keys. They are written back whole, so the catalogue must be locked."""

    def __init__(self, cursor: Cursor, offers: Sequence[Member]) -> None:
        self._codes = {offer: hashed(code_keys(offer)) for offer in offers}
        self._words = {offer: hashed(word_keys(offer.profile)) for offer in offers}
        self._postings: dict[int, Posting | None] = {key: {} for offer in offers for key in self._keys(offer)}
        self._changed: set[int] = set()
        # One literal, which Postgres reads much faster than an ARRAY[] of thousands of expressions.
        cursor.execute(queries["load"], ["{" + ",".join(map(str, self._postings)) + "}"])
        for key, product_ids, site_ids in cursor.fetchall():
            self._postings[key] = None if product_ids is None else dict(zip(product_ids, site_ids, strict=True))

    def candidates(self, offer: Member) -> set[int]:
        found = {product_id for key in self._codes[offer] for product_id in self._postings[key] or ()}
        return found.union(shortlist((self._postings[key] or {} for key in self._words[offer]), offer.site_id))

    def add(self, offer: Member, product_id: int) -> None:
        for key in self._keys(offer):
            posting = self._postings[key]
            if posting is not None and posting.get(product_id) not in (offer.site_id, MANY_SITES):
                posting[product_id] = MANY_SITES if product_id in posting else offer.site_id
                self._postings[key] = posting if len(posting) <= LONGEST_POSTING else None
                self._changed.add(key)

    def forget(self, offer: Member, product_id: int) -> None:
        """The product is gone. It may stay under keys that the offer once had, where it leads to nothing."""
        for key in self._keys(offer):
            if (posting := self._postings[key]) and posting.pop(product_id, None) is not None:
                self._changed.add(key)

    def save(self, cursor: Cursor) -> None:
        rows = [
            {"key": key}
            if posting is None
            else {"key": key, "product_ids": [*posting], "site_ids": [*posting.values()]}
            for key in self._changed
            for posting in [self._postings[key]]
        ]
        if rows:
            cursor.execute(queries["save"], [as_json(rows)])

    def _keys(self, offer: Member) -> list[int]:
        return self._codes[offer] + self._words[offer]
