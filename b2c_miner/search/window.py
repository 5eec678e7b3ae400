"""Paging."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Window:
    """The rows that are wanted of a longer answer."""

    size: int
    offset: int = 0

    def within(self, limit: int | None) -> "Window":
        return self if limit is None else Window(max(0, min(self.size, limit - self.offset)), self.offset)

    @property
    def sql(self) -> str:
        return f"LIMIT {self.size:d} OFFSET {self.offset:d}"

    @property
    def page(self) -> int:
        return self.offset // self.size + 1

    def pages(self, total: int) -> int:
        return max(1, math.ceil(total / self.size))

    def total(self, found: int) -> int | None:
        """How many rows there are in all, if the window showed their end."""
        return self.offset + found if found < self.size and (found or not self.offset) else None
