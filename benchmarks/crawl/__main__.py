"""Pages per CPU-second beside a stock Scrapy crawler, and pages per second with a second worker."""

import argparse
import os

from benchmarks.crawl.rig import MINE, Cost, new_rig
from benchmarks.crawl.shop import Shop

OUR_OFFERS = "aggregate.offers WHERE described_by = 'page' AND product_id IS NOT NULL"
RUNS = {
    "peer": (("benchmarks.crawl.peer",), "peer_offers"),
    "one": (MINE, OUR_OFFERS),
    "two": ((*MINE, "--workers", "2"), OUR_OFFERS),
}


def measure(run: str, products: int) -> Cost:
    arguments, offers = RUNS[run]
    with new_rig(products) as rig:
        cost = rig.run(arguments)
        if (stored := rig.count(offers)) != products:
            raise SystemExit(f"{run} stored {stored} of {products} products")
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, default=1500)
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=list(RUNS))
    arguments = parser.parse_args()
    pages = Shop(arguments.products).pages

    print(f"{pages:,} pages, {os.cpu_count()} cores. CPU time in ms a page, start-up included.")
    print("run   crawler  Postgres  Redis  (shop)  pages/CPU-s  pages/s  cores used  machine busy")
    costs = {}
    for run in arguments.runs:
        cost = costs[run] = measure(run, arguments.products)
        crawler, postgres, redis, shop = (
            1000 * cpu / pages for cpu in (cost.crawler, cost.postgres, cost.redis, cost.shop)
        )
        print(
            f"{run:5} {crawler:7.1f} {postgres:9.1f} {redis:6.1f} {shop:7.1f} {pages / cost.cpu:12.1f}"
            f" {pages / cost.seconds:8.1f} {(cost.cpu + cost.shop) / cost.seconds:11.2f} {cost.machine_busy:13.0%}"
        )
    if {"peer", "one"} <= costs.keys():
        print(f"One worker: {costs['peer'].cpu / costs['one'].cpu:.2f} times the peer's pages per CPU-second.")
    if {"one", "two"} <= costs.keys():
        print(f"Two workers: {costs['one'].seconds / costs['two'].seconds:.2f} times one worker's pages per second.")


if __name__ == "__main__":
    main()
