"""robots.txt by RFC 9309, fetched once for all workers."""

import asyncio
from http import HTTPStatus
from time import monotonic
from typing import NamedTuple, Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response, TextResponse
from scrapy.utils.datatypes import LocalCache
from scrapy.utils.httpobj import urlparse_cached

from b2c_miner.frontier import Frontier, Lease, signals
from b2c_miner.frontier.scheduler import side_meta
from b2c_miner.middlewares.failures import Failed, PutBack, RobotsUnavailableError, Skipped, describe
from b2c_miner.spiders.base import spider_of

DAY = 24 * 3600
LONGEST_DELAY = DAY // 2  # or every turn would go on fetching robots.txt again
LONGEST_TEXT = 500 * 1024
ORIGINS_KEPT = 2000


class Rules(NamedTuple):
    text: str
    parsed: Protego
    expires: float


class Robots:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        if not settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self.crawler = crawler
        self._agent = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]
        self._rules: LocalCache[str, Rules] = LocalCache(ORIGINS_KEPT)
        self._loading: dict[str, asyncio.Task[tuple[Rules, bool]]] = {}
        # Redis has then forgotten each Crawl-delay, which loading the rules sets again.
        crawler.signals.connect(self._forget, signals.frontier_lost)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        if request.meta.get("dont_obey_robotstxt"):
            return None
        parts = urlparse_cached(request)
        origin = f"{parts.scheme}://{parts.netloc}"
        rules = self._rules.get(origin)
        if not rules or rules.expires <= monotonic():
            if origin not in self._loading:
                self._loading[origin] = asyncio.create_task(self._load(origin, request.meta.get("lease")))
            rules, was_fetched = await self._loading[origin]
            if was_fetched and "lease" in request.meta and "is_side" not in request.meta:
                raise PutBack  # robots.txt has used this request's turn in the site's pace
        if parts.path == "/robots.txt":  # wanted for its sitemaps
            return TextResponse(request.url, body=rules.text, encoding="utf-8")
        if not rules.parsed.can_fetch(request.url, self._agent):
            raise Skipped("forbidden by robots.txt")
        return None

    def _forget(self) -> None:
        self._rules.clear()

    async def _load(self, origin: str, lease: Lease | None) -> tuple[Rules, bool]:
        """Also returns whether it had to ask the site."""
        frontier = spider_of(self.crawler).frontier
        try:
            shared = await frontier.call(Frontier.robots, origin)
            text, seconds = shared or (await self._fetch(origin, lease), DAY)
            parsed = Protego.parse(text)
            delay = parsed.crawl_delay(self._agent) or 0
            # Another of the site's hosts, with no delay, must not lift the one that the shop asks for.
            if (
                lease
                and lease.entry
                and lease.entry.url.startswith(origin)
                and (delay or "miner_seed" in lease.entry.meta)
            ):
                await frontier.call(Frontier.set_crawl_delay, lease.site_pass.site.key, min(delay, LONGEST_DELAY))
            if not shared:
                await frontier.call(Frontier.save_robots, origin, text, seconds)
            rules = self._rules[origin] = Rules(text, parsed, monotonic() + seconds)
            return rules, not shared
        finally:
            del self._loading[origin]

    async def _fetch(self, origin: str, lease: Lease | None) -> str:
        meta = {"dont_obey_robotstxt": True, "dont_retry": True, **(side_meta(lease) if lease else {})}
        try:
            response = await self.crawler.engine.download_async(Request(f"{origin}/robots.txt", meta=meta))
        except (Failed, PutBack):
            raise
        except IgnoreRequest:  # endless redirects, which the RFC lets count as no file
            return ""
        except Exception as error:
            raise RobotsUnavailableError(describe(error) or "robots.txt is unreadable") from error
        if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR or response.status == HTTPStatus.TOO_MANY_REQUESTS:
            raise RobotsUnavailableError(f"HTTP {response.status} for robots.txt")
        return response.body[:LONGEST_TEXT].decode("utf-8-sig", errors="replace") if response.status < 300 else ""
