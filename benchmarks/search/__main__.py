"""How long a search page and a historical aggregate take, with a million offers and ten million observations."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

import click

from b2c_miner.cli.output import console, table
from b2c_miner.local.servers import LocalServers
from b2c_miner.search import Search
from b2c_miner.storage.database import Database
from benchmarks.search import market

PAGE_TARGET_MS = 150
AGGREGATE_TARGET_MS = 1000

PAGES = [
    "{type}",
    "category={category} sort:price",
    "{brand}",
    "{brand} {type}",
    "{model}",
    "{typo}",
    "{colour} {type} under 500",
    "{type} width<50cm screen:13..15in",
    "{type} memory=16 colour={colour}",
    "{type} store:{store},{rival} stock:in",
    "{type} cpu:i7 sort:-weight show:brand,cpu,weight",
]
AGGREGATES = [
    "category={category} min(price) avg(price) max(price) by:month",
    "category={category} since:6m avg(price) by:store",
    "category={category} cheapest(store) by:month",
    "category={category} change(price) by:quarter",
    "category={category} since:1y count() avg(price) by:brand",
    "category={category} store:{store},{rival} avg(price) by:store,month",
]


@click.command()
@click.option("--offers", default=1_000_000, show_default=True)
@click.option(
    "--rounds", default=30, show_default=True, help="Queries of each shape of page; half as many of each aggregate."
)
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the database in this folder, and reuse it.")
def main(offers: int, rounds: int, keep: Path | None) -> None:
    words = market.words()
    with ExitStack() as stack:
        servers = LocalServers(keep or Path(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.callback(servers.leave)
        database = stack.enter_context(closing(Database.open(servers.postgres_url())))
        search = Search(database, seconds=60)
        if not search.stores():
            started = time.monotonic()
            market.build(database, offers, words)
            click.echo(f"Built in {time.monotonic() - started:.0f} s.", err=True)
        with database.transaction() as cursor:
            for name in ("search.products", "aggregate.offers", "aggregate.observations"):
                cursor.execute(f"SELECT count(*) FROM {name}")
                click.echo(f"{name}: {cursor.fetchall()[0][0]:,} rows")
        search.results("laptop under 5lb")  # a process reads its dictionaries and units once
        rows = [
            *_measure("Search page with facets", PAGES, rounds, words, lambda query: search.results(query).total),
            *_measure("Historical aggregate", AGGREGATES, rounds // 2, words, lambda query: search.table(query).total),
        ]
    console().print(table(("query", "runs", "most rows", "median ms", "p95 ms", "slowest ms"), rows))
    click.echo(f"Targets for p95: {PAGE_TARGET_MS} ms a page, {AGGREGATE_TARGET_MS} ms an aggregate.")


def _measure(
    title: str, shapes: Sequence[str], rounds: int, words: market.Words, run: Callable[[str], int]
) -> Iterator[tuple[object, ...]]:
    """The shapes take turns, so that none finds the cache warmed by its own last run."""
    dice = Random(2)
    runs: dict[str, list[tuple[float, int]]] = {shape: [] for shape in shapes}
    for shape in [*shapes] * rounds:
        query = shape.format(**_blanks(dice, words))
        started = time.perf_counter()
        found = run(query)
        runs[shape].append((1000 * (time.perf_counter() - started), found))
    yield _summary(title, [each for of_shape in runs.values() for each in of_shape])
    yield from (_summary(f"  {shape}", of_shape) for shape, of_shape in runs.items())


def _blanks(dice: Random, words: market.Words) -> dict[str, str]:
    """Large categories, brands and stores are asked about as much more often as they are larger."""
    [leaf] = dice.choices(range(market.LEAVES), words.sizes)

    def common(choices: Sequence[str], skew: float) -> str:
        return choices[int(len(choices) * dice.random() ** skew)]

    model, stores = common(words.models, 2), [f"store{number + 1}" for number in range(market.SITES)]
    return {
        "type": words.types[leaf],
        "category": f'"{words.names[leaf]}"',
        "brand": common(words.brands, 3),
        "model": model,
        "typo": model[:2] + model[3] + model[2] + model[4:],
        "colour": common(words.colours[:14], 2),
        "store": common(stores, 2),
        "rival": common(stores, 2),
    }


def _summary(name: str, runs: list[tuple[float, int]]) -> tuple[object, ...]:
    times = [milliseconds for milliseconds, _ in runs]
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return name, len(runs), max(found for _, found in runs), *map(round, (statistics.median(times), p95, max(times)))


if __name__ == "__main__":
    main()
