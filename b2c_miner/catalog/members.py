"""An offer as the catalogue sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from b2c_miner.catalog.matching.profile import Profile
from b2c_miner.record import Record


@dataclass(kw_only=True, eq=False, slots=True)
class Member:
    id: int
    site_id: int
    listing_id: int
    product_id: int | None
    from_manufacturer: bool
    from_page: bool
    """Described by its own page rather than by a tile."""
    is_delisted: bool
    profile: Profile
    sources: Mapping[str, Mapping[str, Any]]
    """Field -> the method, label and raw text of its value."""
    kind: str | None
    is_ambiguous: bool
    """Its wording fits several products, so none may claim it by wording."""
    pinned: bool
    """An administrator put it in its product."""
    apart: frozenset[int]
    """The offers that an administrator told it from."""

    @property
    def record(self) -> Record:
        return self.profile.record

    @property
    def condition(self) -> str:
        """An offer that states none is new."""
        return str(self.profile.values.get("condition", "new"))
