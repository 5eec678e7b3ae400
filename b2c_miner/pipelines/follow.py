from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from b2c_miner.items import PageItem
from b2c_miner.spiders.base import spider_of


class Follow:
    """Queues a page's links once it is known which are its records and its next page."""

    def __init__(self, crawler: Crawler) -> None:
        self.spider = spider_of(crawler)
        crawler.signals.connect(self._dropped, signals.item_dropped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: PageItem) -> PageItem:
        if item.page:
            await self.spider.follow(item)
        return item

    async def _dropped(self, item: PageItem, exception: DropItem) -> None:
        """A dropped page is counted by its reason, and still leads somewhere."""
        item.lease.outcome.skip(str(exception))
        await self.process_item(item)
