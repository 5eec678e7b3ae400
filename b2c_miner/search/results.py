"""A page of results, with its facets."""

from collections.abc import Sequence
from dataclasses import replace

from b2c_miner.search import sources
from b2c_miner.search.answers import Chip, Column, Results, Table
from b2c_miner.search.editing import cut, is_presentation
from b2c_miner.search.facets import Facets, is_sampled
from b2c_miner.search.fields import Field
from b2c_miner.search.figures import figures
from b2c_miner.search.hits import hits
from b2c_miner.search.listing import listing
from b2c_miner.search.notes import notes_on, notes_on_nothing
from b2c_miner.search.query import Query
from b2c_miner.search.syntax import Filter, Term
from b2c_miner.search.window import Window
from b2c_miner.search.words import is_filler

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
    fields = query.shown or facets.usual_fields[:USUAL_COLUMNS]
    return replace(
        _frame(query, window, query.limited(total)),
        hits=hits(query, page, fields),
        columns=[field.column for field in fields],
        fields=facets.columns(),
        facets=facets.facets(facet_names),
        counts_are_estimates=len(sample) < total,
        notes=[*notes_on(query, page), *(facets.notes() if total else notes_on_nothing(query))],
    )


def columns(query: Query) -> list[Column]:
    total, _, sample = find_products(query, Window(0))
    return Facets(query, sample, total).columns()


def find_products(query: Query, window: Window) -> tuple[int, list[int], list[int]]:
    """From one pass over the matches: their number, those in the window, and an even sample of all."""
    keys = [*sources.sort_keys(query), *sources.relevance_keys(query)]
    selected = sources.select(sql for sql, _ in keys)
    order = sources.order_by([(f"c{number}", direction) for number, (_, direction) in enumerate(keys)])
    needs_best = any(isinstance(each.by, Field) and each.by.of_offer for each in query.order)
    source = sources.best_offers(query) if needs_best else sources.matching_products(query)
    [row] = query.names.reader.rows(
        f"""WITH matches AS MATERIALIZED (SELECT product.id, {selected} {source})
            SELECT total, ARRAY(SELECT id FROM matches ORDER BY {order} {window.within(query.limit).sql}) AS page,
                   ARRAY(SELECT id FROM matches WHERE {is_sampled("id", "total")}) AS sample
            FROM (SELECT count(*) AS total FROM matches) AS counted""",
        query.parameters,
    )
    return row.total, row.page, row.sample


def _chip(term: Term, query: Query) -> Chip:
    """When the columns of figures change, `sort:` and a plain `show:` go too: they may name one that is gone."""
    shapes_figures = query.figures and isinstance(term, Filter) and term.name.lower() in ("by", "show")
    dropped = [each.span for each in query.terms if each is term or (shapes_figures and is_presentation(each))]
    return Chip(query.text[slice(*term.span)], cut(query.text, dropped))


def _frame(query: Query, window: Window, total: int) -> Results:
    return Results(
        query=query.text,
        total=total,
        page=window.page,
        pages=window.pages(total),
        chips=[_chip(term, query) for term in query.terms if not is_filler(term)],
        sort=[f"{'-' * order.descending}{order.by.column.name}" for order in query.order],
    )
