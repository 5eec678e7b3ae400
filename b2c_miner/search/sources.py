"""The FROM and WHERE of every search. They give two aliases: `product`, a row of the search index, and `offer`."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime

from b2c_miner.search.answers import Kind
from b2c_miner.search.query import Condition, Query
from b2c_miner.search.timespans import TimeSpan

# As the index orders a product's offers, for when conversion or history changes their prices.
_BEST_FIRST = """
    offer.price IS NULL, offer.currency IS DISTINCT FROM (product.offers[1]).currency, offer.currency,
    offer.availability IS NOT DISTINCT FROM 'out_of_stock', offer.condition <> 'new', offer.price, offer.id
"""
_STORED = "(SELECT {} FROM aggregate.offers WHERE id = listed.id)".format
_LIST_PRICE = _STORED("list_price")
_FIRST_AND_LAST_SEEN = f"{_STORED('first_seen')} AS first_seen, {_STORED('last_seen')} AS last_seen"
_HOLDS_UNTIL = "search.holds_until(seen.last_seen, seen.ended_at)"
# A sold-out page often shows no price, and the move is then from the one before.
_WITH_STEPS = """(
    SELECT *, ln(nullif(price, 0)::float8 / nullif(coalesce(lag(price) OVER w, lag(price, 2) OVER w), 0)::float8) AS step
    FROM aggregate.observations WHERE offer_id = listed.id WINDOW w AS (ORDER BY first_seen))
"""


def all_offers(
    query: Query, conditions: Sequence[Condition] | None = None, *, products: str = "search.products", joined: str = ""
) -> str:
    """A row for each matching offer, or over a span of time for each of its prices."""
    conditions = query.conditions if conditions is None else conditions
    tests = _all([*_on_product(query, conditions), *_on_offer(query, conditions)])
    return f"FROM {products} AS product CROSS JOIN LATERAL ({_offers(query)}) AS offer {joined} WHERE {tests}"


def best_offers(query: Query, conditions: Sequence[Condition] | None = None, *, one_per: str | None = None) -> str:
    """A row for each matching product with its best offer, or with its best for each value of `one_per`."""
    conditions = query.conditions if conditions is None else conditions
    on_offer = _on_offer(query, conditions)
    order = _BEST_FIRST if query.is_historical or query.currency else "offer.rank"
    allowed = f"FROM ({_offers(query)}) AS offer WHERE {_all(on_offer)}"
    if one_per:
        best = f"SELECT DISTINCT ON ({one_per}) * {allowed} ORDER BY {one_per}, {order}"
    elif on_offer or query.is_historical:
        best = f"SELECT * {allowed} ORDER BY {order} LIMIT 1"
    else:
        best = _current(query, "(SELECT (product.offers[1]).*, 1 AS ordinality)")
    return f"FROM search.products AS product CROSS JOIN LATERAL ({best}) AS offer WHERE {_all(_on_product(query, conditions))}"


def changed_offers(query: Query, since: datetime, kinds: Collection[str]) -> str:
    """A row for each change to a matching offer. A delisted one is judged by its last price."""
    offers = f"""
        SELECT event.offer_id AS id, event.storeid AS site_id, listed.condition, event.availability, event.time,
               event.change, event.percent, {_FIRST_AND_LAST_SEEN}, {_money(query, "priced", _LIST_PRICE, "event.time::date")},
               {_converted(query, "event.old_price", "priced", "event.time::date")} AS old_price
        FROM unnest(product.offers) AS listed,
             LATERAL (SELECT event.currency, CASE event.change WHEN 'delisted' THEN event.old_price ELSE event.price END AS price) AS priced
        WHERE listed.id = event.offer_id"""
    tests = [f"event.change = ANY ({query.bind(list(kinds))})", *_on_product(query, query.conditions)]
    return f"""
        FROM warehouse.changes({query.bind(since)}) AS event JOIN search.products AS product ON product.id = event.product_id
        CROSS JOIN LATERAL ({offers}) AS offer WHERE {_all([*tests, *_on_offer(query, query.conditions)])}"""


def among(query: Query, product_ids: Sequence[int], conditions: Sequence[Condition]) -> list[Condition]:
    """For products that are known to match: their ids take the place of all that was asked of a product."""
    chosen = Condition(f"product.id = ANY ({query.parameters.bind_ids(product_ids)})")
    return [chosen, *(Condition(on_offer=condition.on_offer) for condition in conditions)]


def order_keys(query: Query) -> list[tuple[str, str]]:
    """The expressions of `sort:`, each with its direction. Prices are ordered within their currency."""
    keys = []
    for order in query.order:
        if order.by.column.kind is Kind.MONEY and not query.currency:
            keys.append(("offer.currency", ""))
        keys.append((getattr(order.by, "sql", ""), "DESC NULLS LAST" if order.descending else ""))
    return keys


def relevance_keys(query: Query) -> list[tuple[str, str]]:
    relevance = [(" + ".join(query.relevance), "DESC")] if query.relevance else []
    return [*relevance, ("product.shops", "DESC"), ("product.id", "")]


def select(expressions: Iterable[str]) -> str:
    """Named c0, c1 and so on, since a field's own name is no SQL."""
    return ", ".join(f"{sql} AS c{number}" for number, sql in enumerate(expressions))


def order_by(keys: Sequence[tuple[str, str]]) -> str:
    return ", ".join(f"{sql} {direction}" for sql, direction in keys)


def known_span(span: TimeSpan) -> TimeSpan:
    """Nothing is known of the future."""
    return TimeSpan(span.start, min(span.end, datetime.now(UTC)))


def notes_on(query: Query) -> list[str]:
    """The query's own notes, and one on any offers that its conversion leaves out."""
    if not query.currency:
        return query.notes
    tests = _all([*_on_product(query, query.conditions), "offer.rate IS NULL", "offer.own_price IS NOT NULL"])
    missing = query.names.reader.column(
        f"SELECT DISTINCT coalesce(offer.own_currency, 'an unknown currency') "
        f"FROM search.products AS product, LATERAL ({_offers(query)}) AS offer WHERE {tests} ORDER BY 1",
        query.parameters,
    )
    note = f"Prices in {' and '.join(missing)} are left out where there is no exchange rate to {query.currency}."
    return [*query.notes, f"{note} `b2c-miner rates` loads rates."] if missing else query.notes


def _on_product(query: Query, conditions: Sequence[Condition]) -> list[str]:
    listed = [] if query.is_historical or query.shows_delisted else ["product.shops > 0"]
    return [*listed, *(condition.on_product for condition in conditions if condition.on_product)]


def _on_offer(query: Query, conditions: Sequence[Condition]) -> list[str]:
    convertible = ["offer.rate IS NOT NULL"] if query.currency else []
    return [*convertible, *(condition.on_offer for condition in conditions if condition.on_offer)]


def _all(tests: Sequence[str]) -> str:
    return " AND ".join(f"({test})" for test in tests) or "true"


def _offers(query: Query) -> str:
    if query.during:
        span = known_span(query.during)
        return _past(query, query.bind(span.start), query.bind(span.end), "<" if span.start < span.end else None)
    if query.as_of:
        return _past(query, query.bind(query.as_of), query.bind(query.as_of), "<=")
    return _current(query, "unnest(product.offers) WITH ORDINALITY") + " WHERE listed.is_listed"


def _current(query: Query, offers: str) -> str:
    return f"""
        SELECT listed.id, listed.site_id, listed.condition, listed.availability, listed.ordinality AS rank,
               {_money(query, "listed", _LIST_PRICE, "current_date")}, {_FIRST_AND_LAST_SEEN}
        FROM {offers} AS listed"""


def _past(query: Query, start: str, end: str, before_end: str | None) -> str:
    has_steps = any(figure.function == "change" for figure in query.figures)
    since = f"greatest(seen.first_seen, {start})"
    overlaps = f"seen.first_seen {before_end} {end} AND {_HOLDS_UNTIL} > {start}" if before_end else "false"
    return f"""
        SELECT listed.id, listed.site_id, listed.condition, seen.availability, seen.first_seen, seen.last_seen,
               {_money(query, "seen", "seen.list_price", f"{since}::date")},
               {since} AS since, least({_HOLDS_UNTIL}, {end}) AS until {", seen.step" if has_steps else ""}
        FROM unnest(product.offers) AS listed
        JOIN LATERAL {_WITH_STEPS if has_steps else "(SELECT * FROM aggregate.observations)"} AS seen
          ON seen.offer_id = listed.id AND {overlaps}"""


def _money(query: Query, row: str, list_price: str, day: str) -> str:
    if not query.currency:
        return f"{row}.price, {list_price} AS list_price, {row}.currency, 1 AS rate"
    currency = query.bind(query.currency)
    return f"""
        {_converted(query, f"{row}.price", row, day)} AS price, {_converted(query, list_price, row, day)} AS list_price,
        {currency}::text AS currency, reference.convert(1, {row}.currency, {currency}, {day}) AS rate,
        {row}.price AS own_price, {row}.currency AS own_currency"""


def _converted(query: Query, amount: str, row: str, day: str) -> str:
    if not query.currency:
        return amount
    currency = query.bind(query.currency)
    converted = f"round(reference.convert({amount}, {row}.currency, {currency}, {day}), 2)"
    return f"CASE {row}.currency WHEN {currency} THEN {amount} ELSE {converted} END"
