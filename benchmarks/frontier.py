"""What a seen URL costs Redis in memory, and what a pop costs it in time with few sites and with many."""

import argparse
import tempfile
from collections import deque
from pathlib import Path

from b2c_miner.frontier import Entry, Frontier, Pass, Queue
from b2c_miner.frontier.client import Exchange, Worker, key
from b2c_miner.local.servers import LocalServers
from b2c_miner.record import PRODUCT, Role
from b2c_miner.storage.sites import Site, Status

BATCH = 2000


def open_site(frontier: Frontier, number: int, pages: int) -> str:
    name = f"shop{number}.example"
    site = Site(
        number, name, name, None, Role.RETAILER, Status.ACTIVE, None, PRODUCT, None, False, None, None, False, False
    )
    entries = [Entry(f"https://{name}/products/{page}") for page in range(pages)]
    frontier.open(Pass(str(number), site, list(Queue)[number % len(Queue)], 10**8), entries, delay=0)
    return name


def bytes_per_seen_url(frontier: Frontier, urls: int, sites: int) -> float:
    """The growth of Redis's own figure for its memory, with the queues emptied."""
    frontier.server.flushall()
    names = [open_site(frontier, number, 0) for number in range(sites)]
    before = _used_memory(frontier)
    for batch, start in enumerate(range(0, urls, BATCH)):
        name = names[batch % sites]
        frontier.add(name, (Entry(f"https://{name}/products/item-{n}") for n in range(start, start + BATCH)))
        frontier.server.delete(key("pages", name))
    return (_used_memory(frontier) - before) / urls


def microseconds_per_pop(frontier: Frontier, sites: int, pops: int) -> float:
    """Redis's CPU time to acknowledge one lease and grant another, after every site has been started."""
    frontier.server.flushall()
    for number in range(sites):
        open_site(frontier, number, 4 * pops // sites + 4)
    worker = Worker(per_site=1)
    held = deque(frontier.exchange(worker, Exchange(wanted=1)).leases)
    for number in range(sites):
        frontier.server.hdel(key("site", f"shop{number}.example"), "arrival")
        frontier.add(f"shop{number}.example", [])
    before = _cpu_time(frontier)
    for _ in range(pops):
        held += frontier.exchange(worker, Exchange(ended=[held.popleft()], wanted=1)).leases
    return (_cpu_time(frontier) - before) / pops * 1e6


def _used_memory(frontier: Frontier) -> int:
    memory = frontier.server.info("memory")
    return int(memory["used_memory"] - memory["mem_not_counted_for_evict"])  # less the append-only file's buffer


def _cpu_time(frontier: Frontier) -> float:
    cpu = frontier.server.info("cpu")
    return float(cpu["used_cpu_user"] + cpu["used_cpu_sys"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--urls", type=int, default=1_000_000)
    parser.add_argument("--pops", type=int, default=5000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        servers = LocalServers(Path(home))
        try:
            frontier = Frontier.connect(servers.redis_url())
            for sites in (1, arguments.urls // BATCH):
                size = bytes_per_seen_url(frontier, arguments.urls, sites)
                print(f"{arguments.urls:,} seen URLs on {sites:3} sites: {size:.1f} bytes each", flush=True)
            for sites in (10, 10_000):
                print(f"A pop among {sites:6,} sites: {microseconds_per_pop(frontier, sites, arguments.pops):.0f} µs")
        finally:
            servers.leave()


if __name__ == "__main__":
    main()
