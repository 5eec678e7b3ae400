"""The frontier as Scrapy sees it: scrapy-redis's scheduler over a queue whose requests are leased."""

import asyncio
from collections.abc import Awaitable
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.dupefilters import BaseDupeFilter
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro
from scrapy_redis.scheduler import Scheduler as RedisScheduler
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from b2c_miner.frontier.client import Frontier, Worker
from b2c_miner.frontier.model import Entry, Lease
from b2c_miner.frontier.session import Session

# With these, the keys that start with `miner_` travel through Redis. The rest, such as a proxy's password, stay here.
CARRIED_META = frozenset({"depth", "redirect_reasons", "redirect_times", "redirect_urls", "retry_times"})


def lease_of(request: Request | Response | Failure) -> Lease:
    """The lease behind a request, or behind what came of it."""
    lease: Lease = (request if isinstance(request, Request) else request.request).meta["lease"]  # type: ignore[union-attr]
    return lease


def side_meta(lease: Lease) -> dict[str, Any]:
    """For a request made on a page's behalf with `engine.download_async`: its robots.txt, a script, a picture.

    It is guarded and obeys robots.txt, but is neither parsed nor retried, and its redirects are followed at once.
    """
    return {"lease": lease, "is_side": True, "dont_retry": True}


class Scheduler(RedisScheduler):  # type: ignore[misc]
    queue: "LeasedQueue"

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        frontier: Frontier = crawler.spider.redis  # type: ignore[union-attr]
        # The push script drops seen URLs in the step that queues the new ones, so no crash can fall between the two.
        scheduler = cls(frontier.server, persist=True, dupefilter=BaseDupeFilter())
        scheduler.queue = LeasedQueue(crawler, frontier)
        return scheduler

    def open(self, spider: Spider) -> None:
        self.spider = spider

    def close(self, reason: str) -> Deferred[None]:
        return deferred_from_coro(self.queue.close())

    def has_pending_requests(self) -> bool:
        """Pages that other workers hold count too: any of them may yield more links, or come back."""
        return not self.queue.session.is_drained


class LeasedQueue:
    """Turns leases into requests, and ends each lease when the engine has finished with its request.

    By then its links are queued and its items have left the last pipeline. Asking the engine covers every way that a
    request can end, in whichever component. It takes `engine._slot`, which nothing outside this class touches.
    """

    def __init__(self, crawler: Crawler, frontier: Frontier) -> None:
        self.crawler = crawler
        settings = crawler.settings
        worker = Worker(
            job=crawler.spider.job,  # type: ignore[union-attr]
            lease_seconds=settings.getfloat("MINER_LEASE_SECONDS"),
            max_strikes=settings.getint("MINER_STRIKES"),
            per_site=settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
        )
        self.session = Session(frontier, worker, self)
        self._capacity = settings.getint("CONCURRENT_REQUESTS")
        self._started: set[Request] = set()
        self._running: asyncio.Task[None] | None = None
        crawler.signals.connect(self._start, signals.engine_started)
        crawler.signals.connect(self._left_downloader, signals.request_left_downloader)
        crawler.signals.connect(self._strike, signals.spider_error)
        crawler.signals.connect(self._strike, signals.item_error)

    def __len__(self) -> int:
        return len(self.session.ready)

    def push(self, request: Request) -> None:
        """Queue a request that descends from a leased one, as a retry or a redirect does, in the same pass."""
        lease = lease_of(request)
        assert lease.entry
        meta = {key: value for key, value in request.meta.items() if key in CARRIED_META or key.startswith("miner_")}
        entry = Entry(request.url, lease.entry.scope, request.priority, meta, again=request.dont_filter)
        self.session.push(lease.site_pass.site.key, [entry])

    def pop(self, timeout: float = 0) -> Request | None:
        if not self.session.ready:
            self.end_finished_leases()
            return None
        lease = self.session.ready.popleft()
        assert lease.entry
        meta = {**lease.entry.meta, "lease": lease, "download_slot": lease.site_pass.site.key}
        errback = self.crawler.spider.failed  # type: ignore[union-attr]
        try:
            request = Request(lease.entry.url, priority=lease.entry.priority, meta=meta, errback=errback)
        except ValueError:
            lease.outcome.skip("malformed address")
            self.session.end(lease)
            return self.pop()
        self._started.add(request)
        return request

    async def close(self) -> None:
        self.session.stop()
        if self._running:
            await self._running

    def room(self) -> int:
        return 0 if self.crawler.engine.needs_backout() else self._capacity

    def wake(self) -> None:
        """Left alone, an idle engine asks for the next request only every five seconds."""
        self._slot.nextcall.schedule()

    def end_finished_leases(self) -> None:
        for request in self._started - self._slot.inprogress:
            self._started.remove(request)
            self.session.end(lease_of(request))

    def send(self, signal: object, **arguments: object) -> Awaitable[object]:
        return self.crawler.signals.send_catch_log_async(signal, **arguments)

    @property
    def _slot(self) -> Any:
        return self.crawler.engine._slot

    def _start(self) -> None:
        self._running = asyncio.create_task(self.session.run())
        self._running.add_done_callback(self._close_spider_on_error)

    def _close_spider_on_error(self, running: asyncio.Task[None]) -> None:
        if not running.cancelled() and running.exception():
            deferred_from_coro(self.crawler.engine.close_spider_async(reason="frontier_error"))

    def _left_downloader(self, request: Request) -> None:
        if request in self._started:
            self.session.fetched(lease_of(request))

    def _strike(self, failure: Failure, response: Response | Failure | None) -> None:
        if response is not None:
            lease_of(response).blame(failure.value)
