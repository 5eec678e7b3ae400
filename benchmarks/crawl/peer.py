"""What people write today: CrawlSpider, LinkExtractor, extruct, scrapy-redis and an insert per item.

It is written with care: extruct reuses parsel's tree, and reads only the three syntaxes that shops use.
"""

import os
import sys
from collections.abc import Iterator
from typing import Any

import extruct
import psycopg2
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import TextResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class Products(CrawlSpider):
    name = "peer"
    rules = (Rule(LinkExtractor(), callback="parse_page", follow=True),)

    def parse_page(self, response: TextResponse) -> Iterator[dict[str, Any]]:
        data = extruct.extract(response.selector.root, response.url, syntaxes=["json-ld", "microdata", "opengraph"])
        for thing in data["json-ld"]:
            if thing.get("@type") == "Product":
                offer = thing["offers"]
                yield {"url": response.url, "title": thing["name"], **offer}


class Insert:
    def open_spider(self) -> None:
        self.connection = psycopg2.connect(os.environ["B2C_MINER_DATABASE_URL"])
        self._execute("CREATE TABLE peer_offers (url text PRIMARY KEY, title text, price numeric, currency text)")

    def process_item(self, item: dict[str, Any]) -> dict[str, Any]:
        self._execute("INSERT INTO peer_offers VALUES (%(url)s, %(title)s, %(price)s, %(priceCurrency)s)", item)
        return item

    def _execute(self, statement: str, values: dict[str, Any] | None = None) -> None:
        with self.connection, self.connection.cursor() as cursor:
            cursor.execute(statement, values)


if __name__ == "__main__":
    settings = {
        "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
        "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
        "REDIS_URL": os.environ["B2C_MINER_REDIS_URL"],
        "ITEM_PIPELINES": {Insert: 100},
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }
    process = AsyncCrawlerProcess(settings)
    process.crawl(Products, start_urls=[sys.argv[1]])
    process.start()
