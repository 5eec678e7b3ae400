"""A read-only view of the frontier, for progress, status and metrics."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Any, cast

from b2c_miner.frontier.client import Frontier, decode_outcome, key
from b2c_miner.frontier.model import Outcome, Pass, Queue


@dataclass(frozen=True, slots=True)
class SiteState:
    """A site whose pass is open."""

    site_pass: Pass
    queued: int
    leased: int
    outcome: Outcome
    held_until: datetime | None
    """The end of its latest back-off, which may be past."""
    parked: str | None
    """Why no worker serves it for now."""


@dataclass(frozen=True, slots=True)
class WorkerState:
    name: str
    job: str
    leases: int


@dataclass(frozen=True, slots=True)
class SetAside:
    """A page that killed, stalled or broke its worker each time it was tried."""

    site: str
    url: str
    reason: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Snapshot:
    sites: dict[str, SiteState]
    workers: list[WorkerState]
    set_aside: list[SetAside]
    """The latest thousand, newest first."""

    @property
    def queues(self) -> dict[Queue, int]:
        """How many sites each root queue is serving."""
        active = [state.site_pass.queue for state in self.sites.values() if not state.parked]
        return {queue: active.count(queue) for queue in Queue}


def take_snapshot(frontier: Frontier) -> Snapshot:
    prefix = key("site", "")
    sites = {name.decode().removeprefix(prefix) for name in frontier.server.scan_iter(f"{prefix}*", count=1000)}
    return Snapshot(site_states(frontier, sorted(sites)), _workers(frontier), set_aside(frontier))


def site_states(frontier: Frontier, sites: Iterable[str]) -> dict[str, SiteState]:
    """Those of the sites that have an open pass."""
    pipeline = frontier.server.pipeline(transaction=False)
    for site in sites:
        pipeline.hmget(key("site", site), ["about", "leased", "parked"])
        pipeline.zcard(key("pages", site))
        pipeline.hget(key("pace", site), "held")
        pipeline.hgetall(key("tally", site))
        pipeline.hgetall(key("notes", site))
    replies = iter(pipeline.execute())
    states = {}
    while reply := list(islice(replies, 5)):
        (about, leased, parked), queued, held, tally, notes = reply
        if about:
            site_pass, outcome = Pass.from_json(about), decode_outcome(tally, notes)
            held_until, reason = held and _time(held), parked and parked.decode()
            states[site_pass.site.key] = SiteState(site_pass, queued, int(leased), outcome, held_until, reason)
    return states


def set_aside(frontier: Frontier) -> list[SetAside]:
    pages = map(json.loads, cast("list[bytes]", frontier.server.lrange(key("aside"), 0, -1)))
    return [SetAside(page["site"], page["url"], page["reason"], _time(page["at"])) for page in pages]


def _workers(frontier: Frontier) -> list[WorkerState]:
    names = [name.decode() for name in cast("list[bytes]", frontier.server.zrange(key("workers"), 0, -1))]
    states = cast("list[Any]", frontier.server.mget([key("worker", name) for name in names])) if names else []
    return [WorkerState(name, **json.loads(state)) for name, state in zip(names, states, strict=True) if state]


def _time(milliseconds: bytes | float) -> datetime:
    return datetime.fromtimestamp(float(milliseconds) / 1000, UTC)
