"""Facets: the values that the results have, in the fields that most of them fill."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from b2c_miner.catalog.values import Value
from b2c_miner.search import sources
from b2c_miner.search.answers import Column, Facet, FacetValue, Kind
from b2c_miner.search.editing import cut, refine, write_filter
from b2c_miner.search.fields import BUILT_IN, Field, column_of
from b2c_miner.search.query import Choice, Condition, Query

SAMPLE = 1500
"""Up to this many products are counted; a larger result is judged by about as many."""
MOST_VALUES = 15
MOST_FIELDS = 12
LEAST_COVERAGE = 0.25
LONGEST_VALUE = 60

_LEADING = ("category", "price", "brand", "store", "stock", "condition")
_TALLY = f"""
    WITH sampled AS MATERIALIZED (SELECT product.* FROM search.products AS product WHERE product.id = ANY ({{ids}})),
    offered AS MATERIALIZED (SELECT product.id, offer.site_id, offer.availability, offer.condition {{offers}}),
    counted AS (
        SELECT key AS name, value, count(*) FROM sampled, jsonb_each(specs) WHERE key <> ALL ({{built_in}}) GROUP BY 1, 2
        UNION ALL SELECT 'category', to_jsonb(category_id), count(*) FROM sampled GROUP BY category_id
        UNION ALL SELECT 'brand', to_jsonb(brand), count(*) FROM sampled GROUP BY brand
        UNION ALL SELECT 'store', to_jsonb(site_id), count(DISTINCT id) FROM offered GROUP BY site_id
        UNION ALL SELECT 'stock', to_jsonb(availability), count(DISTINCT id) FROM offered GROUP BY availability
        UNION ALL SELECT 'condition', to_jsonb(condition), count(DISTINCT id) FROM offered GROUP BY condition
    )
    SELECT name, sum(count)::integer AS filled, count(*) AS kinds,
           (array_agg(value ORDER BY count DESC, value))[:{MOST_VALUES}] AS commonest,
           (array_agg(count ORDER BY count DESC, value))[:{MOST_VALUES}] AS counts,
           min(number) AS low, max(number) AS high
    FROM counted, LATERAL (SELECT CASE jsonb_typeof(value) WHEN 'number' THEN value::float8 END AS number) AS typed
    WHERE value IS NOT NULL GROUP BY name"""


@dataclass(frozen=True, slots=True)
class Tally:
    """One field over some products."""

    filled: int = 0
    kinds: int = 0
    commonest: dict[Value, int] = field(default_factory=dict)
    low: float | None = None
    high: float | None = None


def is_sampled(product_id: str, total: str) -> str:
    """SQL that holds for about `SAMPLE` of `total` products, and always for the same ones."""
    return f"(hashint8({product_id}) & 65535) * {total} < 65536 * {SAMPLE}"


class Facets:
    def __init__(self, query: Query, sample: Sequence[int], total: int) -> None:
        self.query, self.sample = query, list(sample)
        self.scale = total / len(sample) if sample else 1
        self.tallies = self._tally(sample, query.conditions)
        self.choices: dict[str, list[Choice]] = defaultdict(list)
        for choice in filter(None, (condition.choice for condition in query.conditions)):
            self.choices[choice.name].append(choice)

    def usual_fields(self) -> list[Field]:
        """The discovered fields that many of the results fill, and in which they differ, in the catalogue's order."""
        usual = [
            name
            for name, tally in sorted(self.tallies.items(), key=lambda item: -item[1].filled)
            if name not in BUILT_IN and tally.filled >= LEAST_COVERAGE * len(self.sample) and self._is_telling(tally)
        ]
        wanted = {*usual[:MOST_FIELDS], *(name for name in self.choices if name not in BUILT_IN)}
        return [
            self.query.fields.of(spec) for name, spec in self.query.names.vocabulary.fields.items() if name in wanted
        ]

    def facets(self, wanted: Sequence[str] = ()) -> list[Facet]:
        """Those named, in that order, or else the usual ones. A facet with nothing to choose from is left out."""
        named = [field for name in wanted for field in self.query.fields.called(name)[:1]]
        fields = named if wanted else [*(BUILT_IN[name] for name in _LEADING), *self.usual_fields()]
        found = (self._price() if field.name == "price" else self._facet(field.column) for field in fields)
        return list(filter(None, found))

    def columns(self) -> list[Column]:
        """Every discovered field that the results fill, the commonest first, and then the built-in ones."""
        specs = self.query.names.vocabulary.fields
        filled = [name for name in specs if name in self.tallies and name not in BUILT_IN]
        filled.sort(key=lambda name: -self.tallies[name].filled)
        return [*(column_of(specs[name]) for name in filled), *(field.column for field in BUILT_IN.values())]

    def _is_telling(self, tally: Tally) -> bool:
        """Not a code or a sentence, which no two products share."""
        if tally.low is not None:
            return True
        is_code = tally.kinds > MOST_VALUES and max(tally.commonest.values()) == 1
        return not is_code and all(len(str(value)) <= LONGEST_VALUE for value in tally.commonest)

    def _tally(self, ids: Sequence[int], conditions: Sequence[Condition]) -> dict[str, Tally]:
        query = self.query
        chosen = query.parameters.bind_ids(ids)
        offers = sources.all_offers(
            query, [Condition(on_offer=each.on_offer) for each in conditions], products="sampled"
        )
        statement = _TALLY.format(ids=chosen, offers=offers, built_in=query.bind(list(BUILT_IN)))
        return {
            row.name: Tally(row.filled, row.kinds, dict(zip(row.commonest, row.counts, strict=True)), row.low, row.high)
            for row in query.names.reader.rows(statement, query.parameters)
        }

    def _facet(self, column: Column) -> Facet | None:
        tally, choices = self.tallies.get(column.name, Tally()), self.choices[column.name]
        counts: dict[Value, int | None] = {value: round(count * self.scale) for value, count in tally.commonest.items()}
        if choices and column.name != "category":
            counts = self._alternatives(column.name) | counts
        if column.kind is Kind.NUMBER:
            counts = dict(sorted(counts.items())) if choices or tally.kinds <= MOST_VALUES else {}
        chosen = {value.casefold(): value for choice in choices for value in choice.values}
        values = [self._value(column, value, count, chosen) for value, count in counts.items()]
        is_range = column.kind is Kind.NUMBER and tally.low != tally.high
        if not (is_range or len(values) > 1 or any(value.selected for value in values)):
            return None
        ends = (tally.low, tally.high) if is_range else (None, None)
        return Facet(column.name, column.label, values, column.unit, *ends)

    def _alternatives(self, name: str) -> dict[Value, int | None]:
        """A chosen value hides its rivals from the results, so they are looked for without it."""
        query = self.query
        others = [each for each in query.conditions if not each.choice or each.choice.name != name]
        ids = query.names.reader.column(
            f"SELECT product.id {sources.best_offers(query, others)} LIMIT {SAMPLE + 1}", query.parameters
        )
        tally = self._tally(ids, others).get(name, Tally())
        return {value: count if len(ids) <= SAMPLE else None for value, count in tally.commonest.items()}

    def _value(self, column: Column, value: Any, count: int | None, chosen: dict[str, str]) -> FacetValue:
        text, written = self._wording(column, value)
        selected = written.casefold() in chosen
        values = [each for key, each in chosen.items() if key != written.casefold()]
        if not selected:
            # The categories on offer lie within the chosen one, so choosing among them goes down the tree.
            values = [written] if column.name == "category" else [*values, written]
        rest = cut(self.query.text, (choice.span for choice in self.choices[column.name]))
        return FacetValue(text, count, selected, refine(rest, write_filter(column.name, values, "=")))

    def _wording(self, column: Column, value: Any) -> tuple[str, str]:
        """A value as people read it, and as a filter names it."""
        if column.name in ("store", "category"):
            named = self.query.names.stores[value] if column.name == "store" else self.query.names.categories[value]
            return named.name, named.key
        if column.name in ("stock", "condition"):
            return value.replace("_", " ").capitalize(), value
        text = column.format(value)
        return text, text if isinstance(value, str | bool) else f"{value:.15g}"

    def _price(self) -> Facet | None:
        query = self.query
        conditions = sources.among(query, self.sample, query.conditions)
        ranges = query.names.reader.rows(
            "SELECT offer.currency, min(offer.price)::float8 AS low, max(offer.price)::float8 AS high"
            f" {sources.best_offers(query, conditions)} AND offer.price IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC, 1",
            query.parameters,
        )
        if len(ranges) > 1:
            currencies = ", ".join(row.currency or "unknown" for row in ranges)
            query.notes.append(
                f"Prices in different currencies ({currencies}) are not compared. Add in:EUR, or another, to convert them."
            )
        return Facet("price", "Price", [], *ranges[0]) if ranges else None
