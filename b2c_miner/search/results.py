"""A page of results, with its facets."""

from collections.abc import Sequence
from dataclasses import replace

from b2c_miner.search import sources
from b2c_miner.search.answers import Chip, Column, Results, Table
from b2c_miner.search.editing import cut
from b2c_miner.search.facets import Facets, is_sampled
from b2c_miner.search.figures import figures
from b2c_miner.search.hits import hits
from b2c_miner.search.listing import listing
from b2c_miner.search.notes import notes_on, notes_on_nothing
from b2c_miner.search.query import Query
from b2c_miner.search.syntax import Filter, Term
from b2c_miner.search.window import Window

USUAL_COLUMNS = 6


def table(query: Query, window: Window) -> Table:
    answer = figures(query, window) if query.figures else listing(query, window)
    return answer if answer.total else replace(answer, notes=[*answer.notes, *notes_on_nothing(query)])


def results(query: Query, window: Window, facet_names: Sequence[str]) -> Results:
    if query.is_tabular:
        rows = table(query, window)
        return replace(_frame(query, window, rows.total), table=rows, notes=rows.notes)
    total, page, sample = find_products(query, window)
    facets = Facets(query, sample, total)
    fields = query.shown or facets.usual_fields()[:USUAL_COLUMNS]
    return replace(
        _frame(query, window, query.limited(total)),
        hits=hits(query, page, fields),
        columns=[field.column for field in fields],
        fields=facets.columns(),
        facets=facets.facets(facet_names),
        counts_are_estimates=len(sample) < total,
        notes=[*notes_on(query, page), *facets.notes()],
    )


def columns(query: Query) -> list[Column]:
    total, _, sample = find_products(query, Window(0))
    return Facets(query, sample, total).columns()


def find_products(query: Query, window: Window) -> tuple[int, list[int], list[int]]:
    """From one pass over the matches: their number, those in the window, and an even sample of all."""
    keys = [*sources.sort_keys(query), *sources.relevance_keys(query)]
    selected = sources.select(sql for sql, _ in keys)
    order = sources.order_by([(f"c{number}", direction) for number, (_, direction) in enumerate(keys)])
    [row] = query.names.reader.rows(
        f"""WITH matches AS MATERIALIZED (SELECT product.id, {selected} {sources.best_offers(query)})
            SELECT total, ARRAY(SELECT id FROM matches ORDER BY {order} {window.within(query.limit).sql}) AS page,
                   ARRAY(SELECT id FROM matches WHERE {is_sampled("id", "total")}) AS sample
            FROM (SELECT count(*) AS total FROM matches) AS counted""",
        query.parameters,
    )
    return row.total, row.page, row.sample


def _chip(term: Term, query: Query) -> Chip:
    """The order of figures goes when their columns change, since it may name one that is no longer there."""
    shapes_figures = query.figures and _is_named(term, "by", "show")
    dropped = [each.span for each in query.terms if each is term or (shapes_figures and _is_named(each, "sort"))]
    return Chip(query.text[slice(*term.span)], cut(query.text, dropped))


def _is_named(term: Term, *names: str) -> bool:
    return isinstance(term, Filter) and term.name.lower() in names


def _frame(query: Query, window: Window, total: int) -> Results:
    return Results(
        query=query.text,
        total=total,
        page=window.page,
        pages=window.pages(total),
        chips=[_chip(term, query) for term in query.terms],
        sort=[f"{'-' * order.descending}{order.by.column.name}" for order in query.order],
    )
