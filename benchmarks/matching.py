"""How fast a new offer finds its product among a million, and how often the candidate search keeps the right one.

One side of every true `check` pair is hidden among made-up products, and the other side arrives as a new offer.
A made-up title draws its words from the `train` titles, and respells those that are rare there.
"""

import io
import re
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from random import Random
from string import ascii_lowercase, digits
from typing import NamedTuple

import click

from b2c_miner.catalog.matching.keys import LONGEST_POSTING, title_keys
from b2c_miner.cli.output import console, table
from b2c_miner.local.servers import LocalServers
from b2c_miner.record import Record
from b2c_miner.storage import sites
from b2c_miner.storage.catalog import load_vocabulary, place_offers
from b2c_miner.storage.catalog.index import Index, hashed
from b2c_miner.storage.catalog.members import load_members
from b2c_miner.storage.catalog.placing import Batch
from b2c_miner.storage.catalog.reading import read_offers
from b2c_miner.storage.database import Database
from b2c_miner.storage.sql import Cursor
from training.pairs import read_pairs

PAIRS = Path(__file__).parents[2] / "shared" / "corpus" / "pairs"
CHUNK = 50_000
COMMON_WORD = 50
CIPHERS = 50

LOAD = f"""
INSERT INTO reference.products (id, title) SELECT id, title FROM made_up;
INSERT INTO aggregate.offers (id, site_id, listing_id, product_id, title)
SELECT id, %(site)s, id, id, title FROM made_up;
INSERT INTO reference.postings
SELECT key, CASE WHEN count(*) <= {LONGEST_POSTING} THEN array_agg(id) END,
       CASE WHEN count(*) <= {LONGEST_POSTING} THEN array_agg(%(site)s) END
FROM made_up, unnest(keys) AS key GROUP BY key ORDER BY key;
SELECT setval(pg_get_serial_sequence(name, 'id'), %(size)s)
FROM unnest(ARRAY['reference.products', 'aggregate.offers', 'aggregate.listings']) AS name;
ANALYZE;
"""


class Pair(NamedTuple):
    source: str
    known: Record
    new: Record


class Outcome(NamedTuple):
    matching_ms: float
    storing_ms: float
    is_candidate: bool
    is_compared: bool
    is_merged: bool


@click.command(help=__doc__)
@click.option("--products", default=1_000_000, show_default=True)
@click.option("--pairs", "folder", type=click.Path(exists=True, path_type=Path), default=PAIRS)
def main(products: int, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as home:
        servers = LocalServers(Path(home))
        try:
            with closing(Database.open(servers.postgres_url())) as database:
                with database.transaction() as cursor:
                    fill(cursor, islice(made_up_titles(folder), products), products)
                measure(database, true_pairs(folder))
        finally:
            servers.leave()


def true_pairs(folder: Path) -> list[Pair]:
    """No record takes part twice, nor two of one product, so that each offer has exactly one right answer."""
    pairs = [Pair(source, left, right) for source, left, right, same in read_pairs(folder, "check") if same]
    groups: dict[Record, set[Record]] = {}
    for _, left, right in pairs:
        group = groups.get(left, {left}) | groups.get(right, {right})
        groups |= dict.fromkeys(group, group)
    return list({id(groups[pair.known]): pair for pair in pairs if pair.known != pair.new}.values())


def made_up_titles(folder: Path) -> Iterator[str]:
    """Brands, types, sizes and colours are as common as in real titles. Model names and codes are new ones."""
    dice = Random(0)
    titles = {record.title or "" for _, *records, _ in read_pairs(folder, "train") for record in records}
    worded = [re.findall(r"\w[\w./-]*", title.lower()) for title in sorted(titles)]
    uses = Counter(word for words in worded for word in set(words))
    words = [word for words in worded for word in words]
    ciphers = [
        str.maketrans(ascii_lowercase + digits, "".join(dice.sample(ascii_lowercase, 26) + dice.sample(digits, 10)))
        for _ in range(CIPHERS)
    ]
    while True:
        drawn, cipher = dice.choices(words, k=len(dice.choice(worded))), dice.choice(ciphers)
        yield " ".join(word if uses[word] >= COMMON_WORD else word.translate(cipher) for word in drawn)


def fill(cursor: Cursor, titles: Iterable[str], size: int) -> None:
    """In bulk, with the keys that matching would have given them, and without triggers or foreign keys."""
    cursor.execute("SET LOCAL session_replication_role = replica; SET LOCAL work_mem = '1GB'")
    cursor.execute("CREATE TEMPORARY TABLE made_up (id bigint, title text, keys bigint[]) ON COMMIT DROP")
    lines = (
        f"{number}\t{title}\t{{{str(hashed(title_keys(title)))[1:-1]}}}\n" for number, title in enumerate(titles, 1)
    )
    while chunk := "".join(islice(lines, CHUNK)):
        cursor.copy_from(io.StringIO(chunk), "made_up")
    cursor.execute(LOAD, {"site": sites.ensure_site(cursor, None, name="made up").id, "size": size})


def measure(database: Database, pairs: list[Pair]) -> None:
    with database.transaction() as cursor:
        known_ids = [add_offer(cursor, "first", pair.known) for pair in pairs]
        place_offers(cursor, [*known_ids, add_offer(cursor, "second", Record(title="Its first offer"))])
        cursor.execute("ANALYZE reference.matches")
    groups = defaultdict[str, list[Outcome]](list)
    for pair, known_id in zip(pairs, known_ids, strict=True):
        with database.transaction() as cursor:
            outcome = match_one(cursor, add_offer(cursor, "second", pair.new), known_id)
            cursor.connection.rollback()
        groups[pair.source].append(outcome)
    groups["all"] = [outcome for outcomes in groups.values() for outcome in outcomes]
    columns = ["set", "offers", "median ms", "p95 ms", "with writes", "candidate", "compared", "merged"]
    console().print(table(columns, [(name, len(outcomes), *summary(outcomes)) for name, outcomes in groups.items()]))


def summary(outcomes: list[Outcome]) -> list[str]:
    matching, storing, *stages = zip(*outcomes, strict=True)
    times = (statistics.median(matching), statistics.quantiles(matching, n=20)[-1], statistics.median(storing))
    return [*(f"{ms:.1f}" for ms in times), *(f"{statistics.fmean(flags):.1%}" for flags in stages)]


def match_one(cursor: Cursor, offer_id: int, known_id: int) -> Outcome:
    cursor.execute("SAVEPOINT unmatched")
    start = time.perf_counter()
    batch = Batch(cursor, [offer_id])
    [placement] = batch.match().values()
    matched = time.perf_counter()
    batch.save()
    stored = time.perf_counter()

    cursor.execute("ROLLBACK TO unmatched")
    vocabulary = load_vocabulary(cursor)
    known, offer = load_members(cursor, vocabulary, offer_ids=[known_id, offer_id])
    read_offers(cursor, [offer], vocabulary)
    index = Index(cursor, [offer])
    compared = index.candidates(offer)
    return Outcome(
        matching_ms=1000 * (matched - start),
        storing_ms=1000 * (stored - start),
        is_candidate=known.product_id in compared.union(index.shortlist(offer)),
        is_compared=known.product_id in compared,
        is_merged=bool(placement.fit and placement.fit.product_id == known.product_id),
    )


def add_offer(cursor: Cursor, shop: str, record: Record) -> int:
    cursor.execute(
        "WITH listing AS (INSERT INTO aggregate.listings (site_id) VALUES (%s) RETURNING id, site_id)"
        " INSERT INTO aggregate.offers (listing_id, site_id, title, brand, mpn, description, price)"
        " SELECT id, site_id, %s, %s, %s, %s, %s FROM listing RETURNING id",
        [
            sites.ensure_site(cursor, None, name=shop).id,
            *(record.title, record.brand, record.mpn, record.description, record.price),
        ],
    )
    return int(cursor.fetchall()[0].id)


if __name__ == "__main__":
    main()
