"""The candidate index, read and written once for a whole batch of offers."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from b2c_miner.catalog.matching.keys import (
    LONGEST_POSTING,
    MANY_SITES,
    Posting,
    code_keys,
    finalists,
    shortlist,
    sole_seller,
    word_keys,
)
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
        self._shortlists: dict[Member, dict[int, float]] = {}
        cursor.execute(queries["load"], [_array(self._postings)])
        for key, product_ids, site_ids in cursor.fetchall():
            self._postings[key] = None if product_ids is None else dict(zip(product_ids, site_ids, strict=True))
        self._titles: dict[int, str] = {}
        if shortlisted := {product_id for offer in offers for product_id in self.shortlist(offer)}:
            cursor.execute(queries["titles"], [_array(shortlisted)])
            self._titles = dict(cursor.fetchall())

    def shortlist(self, offer: Member) -> dict[int, float]:
        if offer not in self._shortlists:
            postings = (self._postings[key] or {} for key in self._words[offer])
            self._shortlists[offer] = shortlist(postings, sole_seller(offer))
        return self._shortlists[offer]

    def candidates(self, offer: Member) -> set[int]:
        found = {product_id for key in self._codes[offer] for product_id in self._postings[key] or ()}
        return found | finalists(offer.profile.title, self.shortlist(offer), self._titles)

    def add(self, offer: Member, product_id: int) -> None:
        self._titles.setdefault(product_id, offer.profile.title)
        self._shortlists.clear()
        site_id = sole_seller(offer)
        for key in self._keys(offer):
            posting = self._postings[key]
            if posting is not None and posting.get(product_id) not in (site_id, MANY_SITES):
                posting[product_id] = MANY_SITES if product_id in posting else site_id
                self._postings[key] = posting if len(posting) <= LONGEST_POSTING else None
                self._changed.add(key)

    def forget(self, offer: Member, product_id: int) -> None:
        """The product is gone. It may stay under keys that the offer once had, where it leads to nothing."""
        self._shortlists.clear()
        for key in self._keys(offer):
            if (posting := self._postings[key]) and posting.pop(product_id, None) is not None:
                self._changed.add(key)

    def save(self, cursor: Cursor) -> None:
        rows = []
        for key in self._changed:
            posting = self._postings[key]
            lists = {} if posting is None else {"product_ids": [*posting], "site_ids": [*posting.values()]}
            rows.append({"key": key, **lists})
        if rows:
            cursor.execute(queries["save"], [as_json(rows)])

    def _keys(self, offer: Member) -> list[int]:
        return self._codes[offer] + self._words[offer]


def _array(numbers: Iterable[int]) -> str:
    """One literal, which Postgres reads much faster than an ARRAY[] of thousands of expressions."""
    return "{" + ",".join(map(str, numbers)) + "}"
