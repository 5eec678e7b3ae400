"""The state of a page of results, all of which is in its URL, and the links that lead on from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import request, url_for

from b2c_miner.search import editing
from b2c_miner.search.answers import Chip
from b2c_miner.search.syntax import parse

VIEWS = {"list": "List", "grid": "Thumbnails", "table": "Table", "records": "Full records", "shops": "Shop by shop"}


@dataclass(frozen=True, slots=True)
class Listing:
    query: str
    view: str
    fixed: str = ""
    """The query that a vertical page starts from."""
    facets: Sequence[str] = ()

    def link(self, query: str | None = None, *, view: str | None = None) -> str:
        arguments = {"q": self.query if query is None else query, "view": view or self.view}
        return url_for(request.endpoint or "", **(request.view_args or {}), **arguments)  # type: ignore[arg-type]

    def sorted_link(self, key: str) -> str:
        return self.link(editing.with_filter(self.query, "sort", key))

    def columns_link(self, columns: Sequence[str]) -> str:
        return self.link(editing.with_filter(self.query, "show", *columns), view="table")

    def can_remove(self, chip: Chip) -> bool:
        """A visitor removes what they added, not what makes the page what it is."""
        return not _terms(self.fixed) & (_terms(self.query) - _terms(chip.without))

    def edited(self) -> str | None:
        """The query after one of the page's small forms was sent; None when none was."""
        arguments = request.args
        if "within" in arguments:
            return editing.refine(self.query, arguments["within"])
        if "range" in arguments:
            return editing.with_range(self.query, arguments["range"], arguments["low"], arguments["high"])
        if "sort" in arguments:
            return editing.with_filter(self.query, "sort", *filter(None, [arguments["sort"]]))
        if "show" in arguments:
            return editing.with_filter(self.query, "show", *filter(None, arguments.getlist("show")))
        return None


def _terms(query: str) -> set[str]:
    return {query[slice(*term.span)] for term in parse(query)}
