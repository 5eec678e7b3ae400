"""Rewrite a query's text, for links and forms. What is not touched stays as the user typed it."""

from collections.abc import Iterable

from b2c_miner.search.syntax import Call, Filter, Span, Term, parse, quote


def refine(query: str, more: str) -> str:
    """Search within results: `refine("laptop", "memory>=16")`."""
    return f"{query.strip()} {more.strip()}".strip()


def without_filter(query: str, name: str) -> str:
    """Drop every filter written with this name: `without_filter("laptop sort:price", "sort")` is `laptop`."""
    return cut(query, (term.span for term in parse(query) if isinstance(term, Filter) and term.name.lower() == name))


def with_filter(query: str, name: str, *values: str, operator: str = ":") -> str:
    """Set a filter, in place of any of that name; no values drops it. Any text is safe as a value.

    `with_filter(q, "sort", "-price")`, `with_filter(q, "show", "brand", "cpu")`,
    `with_filter(q, "brand", "Acme", operator="=")`.
    """
    return refine(without_filter(query, name), write_filter(name, values, operator))


def with_range(query: str, name: str, low: str = "", high: str = "") -> str:
    """Set a range from a form's two boxes, either of which may be empty: `with_range(q, "width", "40", "50 cm")`."""
    low, high = ("".join(bound.split()) for bound in (low, high))
    return refine(without_filter(query, name), f"{_write_name(name)}:{low}..{high}" if low or high else "")


def write_filter(name: str, values: Iterable[str], operator: str = ":") -> str:
    written = ",".join(map(quote, values))
    return f"{_write_name(name)}{operator}{written}" if written else ""


def cut(query: str, spans: Iterable[Span]) -> str:
    for start, end in sorted(spans, reverse=True):
        query = refine(query[:start], query[end:])
    return query


def is_presentation(term: Term) -> bool:
    """It only orders the rows, or chooses their fields."""
    if not isinstance(term, Filter):
        return False
    name = term.name.lower()
    return name == "sort" or (name == "show" and not any(isinstance(value, Call) for value in term.values))


def _write_name(name: str) -> str:
    return name if name.isidentifier() else f'"{name}"'
