"""Whatever came from a user or a crawled page reaches Postgres as a parameter, and never as SQL."""

from collections.abc import Iterable


class Parameters(dict[str, object]):
    def bind(self, value: object) -> str:
        """The placeholder to write in its place."""
        name = f"p{len(self)}"
        self[name] = value
        return f"%({name})s"

    def bind_ids(self, ids: Iterable[int]) -> str:
        """As one literal, which Postgres reads far faster than a constructor of a thousand elements."""
        return f"{self.bind('{' + ','.join(map(str, ids)) + '}')}::bigint[]"
