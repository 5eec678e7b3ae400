"""Derived figures, grouped by field, store or period."""

from dataclasses import replace
from datetime import datetime
from itertools import islice

from b2c_miner.errors import MinerError
from b2c_miner.search import sources
from b2c_miner.search.answers import Kind, Table
from b2c_miner.search.directives import period_field
from b2c_miner.search.fields import BUILT_IN, Field
from b2c_miner.search.query import Figure, Query
from b2c_miner.search.timespans import TimeSpan, period_label, period_starts
from b2c_miner.search.window import Window

MOST_PERIODS = 4000


def figures(query: Query, window: Window) -> Table:
    groups, joined = list(query.groups), ""
    start, end = "offer.since", "offer.until"
    if query.period and query.during:
        starts = _period_starts(query, query.period, query.during)
        bounds = f"({query.bind(starts)}::timestamptz[])"
        labels = query.bind([period_label(query.period, each) for each in starts])
        groups.insert(0, replace(period_field(query.period), sql=f"({labels}::text[])[period.number]"))
        joined = f"""CROSS JOIN LATERAL (
            SELECT generate_series(width_bucket({start}, {bounds}),
                                   width_bucket({end} - interval '1 microsecond', {bounds})) AS number) AS period"""
        start, end = f"greatest({start}, {bounds}[period.number])", f"least({end}, {bounds}[period.number + 1])"

    # Amounts in two currencies never meet in one figure, and neither do prices per kilogram and per litre.
    grouped = {group.name for group in groups}
    implied = ["currency"] if any(figure.column.kind is Kind.MONEY for figure in query.figures) else []
    implied += ["pack_unit"] if any(figure.subject.name == "unit_price" for figure in query.figures) else []
    trailing = [BUILT_IN[name] for name in implied if name not in grouped]
    selected = {
        **{group.column: group.sql for group in groups},
        **{figure.column: _aggregate(figure, query, start, end) for figure in query.figures},
        **{group.column: group.sql for group in trailing},
    }
    keys = ", ".join(group.key or group.sql for group in (*groups, *trailing))
    statement = f"""
        SELECT {sources.select(selected.values())},
               {"product.id" if "title" in grouped else "NULL"} AS product_id, count(*) OVER () AS total
        {sources.all_offers(query, joined=joined)} GROUP BY {keys or "()"}
        ORDER BY {_order(query, [column.name for column in selected], [*groups, *trailing])}"""

    reader, window = query.names.reader, window.within(query.limit)
    rows = reader.rows(f"{statement} {window.sql}", query.parameters)
    first = rows or (reader.rows(f"{statement} LIMIT 1", query.parameters) if window.offset else [])
    total = first[0].total if first else 0
    return Table(
        list(selected),
        [tuple(row[:-2]) for row in rows],
        min(total, query.limit or total),
        [row.product_id for row in rows],
        sources.notes_on(query),
    )


def _period_starts(query: Query, period: str, during: TimeSpan) -> list[datetime]:
    span = sources.known_span(during)
    earliest = query.names.reader.value("SELECT min(first_seen) FROM aggregate.offers") or span.end
    starts = list(islice(period_starts(period, TimeSpan(max(span.start, earliest), span.end)), MOST_PERIODS + 2))
    if len(starts) > MOST_PERIODS + 1:
        raise MinerError(
            f"That is more than {MOST_PERIODS:,} {period}s. Narrow it with during:, or use a longer period."
        )
    return starts


def _aggregate(figure: Figure, query: Query, start: str, end: str) -> str:
    """`start` and `end` bound the time for which a row's price counts in its group."""
    subject, value = figure.subject, figure.subject.sql
    is_priced = figure.column.kind is Kind.MONEY or figure.function == "cheapest"
    payable = (
        "offer.availability IS DISTINCT FROM 'out_of_stock'" if is_priced and not query.counts_sold_out else "true"
    )
    match figure.function:
        case "count":
            return f"count(DISTINCT {subject.key or value})"
        case "cheapest":
            # The least of these pairs holds the winner, with no need to sort each group.
            pair = (
                f"min(ARRAY[offer.price, {subject.key or value}]) FILTER (WHERE {payable} AND offer.price IS NOT NULL)"
            )
            table, name = ("crawl.sites", "name") if subject.name == "store" else ("reference.products", "title")
            return f"(SELECT {name} FROM {table} AS winner WHERE winner.id = ({pair})[2]::bigint)"
        case "change":
            # Like for like: the geometric mean, over the offers, of each one's own move.
            moves = f"coalesce(sum(offer.step) FILTER (WHERE offer.first_seen >= {start}), 0)"
            offers = "count(DISTINCT offer.id) FILTER (WHERE offer.price > 0)"
            return f"round((100 * (exp({moves} / nullif({offers}, 0)) - 1))::numeric, 2)"
        case "avg":
            return f"round({_mean(subject, payable, f'{end} - {start}' if query.during else None)}::numeric, 2)"
    return f"{figure.function}({value}) FILTER (WHERE {payable})"


def _mean(subject: Field, counted: str, duration: str | None) -> str:
    """A product counts once however many shops sell it, and a price counts for as long as it held."""
    if not subject.of_offer:
        return f"search.mean(jsonb_object_agg(product.id, {subject.sql}))"
    if not duration:
        return f"(avg({subject.sql}) FILTER (WHERE {counted}))"
    seconds, known = f"date_part('epoch', {duration})", f"FILTER (WHERE {counted} AND {subject.sql} IS NOT NULL)"
    return f"(sum(({subject.sql})::float8 * {seconds}) {known} / nullif(sum({seconds}) {known}, 0))"


def _order(query: Query, names: list[str], groups: list[Field]) -> str:
    keys = []
    for order in query.order:
        if order.by.column.kind is Kind.MONEY:
            keys.append(("currency", ""))
        keys.append((order.by.column.name, "DESC NULLS LAST" if order.descending else ""))
    keys += [(group.name, "") for group in groups]
    numbered = [(f"c{names.index(name)}", direction) for name, direction in keys if name in names]
    return sources.order_by([*numbered, ("product_id", "")])
