"""A worker process of `mine` or `refresh`. Its orders arrive on standard input, where `ps` shows no password."""

import json
import os
import signal
import sys
import threading

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from b2c_miner.spiders.base import MinerSpider


def main() -> int:
    orders = json.loads(sys.stdin.readline())
    settings = Settings()
    settings.setmodule("b2c_miner.settings", priority="project")
    settings.update({"LOG_LEVEL": "WARNING", "LOG_FORMAT": "%(levelname)s: %(message)s"}, priority="project")
    settings.update(orders["settings"], priority="cmdline")
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(MinerSpider)
    crawl = process.crawl(crawler, name="worker", job=orders["job"])
    threading.Thread(target=_stop_when_input_ends, daemon=True).start()
    process.start()
    crawl.result()
    return int(str(crawler.stats.get_value("finish_reason")).endswith("_error"))


def _stop_when_input_ends() -> None:
    """That is how the parent asks us to stop, and it also happens when the parent is killed."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    sys.exit(main())
