"""Committing pages in batches. An item leaves this pipeline, and so its lease ends, only after its commit."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, Self

from scrapy.crawler import Crawler

from b2c_miner.items import PageItem
from b2c_miner.spiders.base import spider_of
from b2c_miner.storage import ingest, passes
from b2c_miner.storage.capture import Capture
from b2c_miner.storage.sql import Cursor

LINGER_SECONDS = 0.25


class Waiting(NamedTuple):
    capture: Capture
    committed: asyncio.Future[None]


class Store:
    """Waiting items count against SCRAPER_SLOT_MAX_ACTIVE_SIZE, so a slow database slows the downloads."""

    def __init__(self, crawler: Crawler) -> None:
        self.spider = spider_of(crawler)
        self._batch_size = crawler.settings.getint("MINER_BATCH_SIZE")
        self._waiting: list[Waiting] = []
        self._is_full = asyncio.Event()
        self._writing: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: PageItem) -> PageItem:
        waiting = Waiting(item.capture(), asyncio.get_running_loop().create_future())
        item.page = None  # the tree is ten times the size of the body
        self._waiting.append(waiting)
        if len(self._waiting) >= self._batch_size:
            self._is_full.set()
        if not self._writing or self._writing.done():
            self._writing = asyncio.create_task(self._write_all())
        await waiting.committed
        item.lease.outcome.tally["records"] += len(waiting.capture.extraction.records)
        return item

    async def _write_all(self) -> None:
        while self._waiting:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_full.wait(), LINGER_SECONDS)
            self._is_full.clear()
            batch, self._waiting = self._waiting, []
            await self._write(batch)

    async def _write(self, batch: Sequence[Waiting]) -> None:
        try:
            await self.spider.query(_store, [waiting.capture for waiting in batch])
        except Exception as error:  # noqa: BLE001  It is raised again where the item waits.
            if len(batch) == 1:
                batch[0].committed.set_exception(error)
            else:  # one by one, so that only the page at fault fails
                for waiting in batch:
                    await self._write([waiting])
        else:
            for waiting in batch:
                waiting.committed.set_result(None)


def _store(cursor: Cursor, captures: Sequence[Capture]) -> None:
    """A 404 is news only of a page or an item that we know. Any other is a broken link."""
    ingest.store(cursor, [one for one in captures if not one.is_gone or passes.is_known(cursor, one.site_id, one.url)])
