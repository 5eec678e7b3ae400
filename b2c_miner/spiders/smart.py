from typing import Any

from b2c_miner.frontier import EVERY_JOB, plans
from b2c_miner.spiders.base import MinerSpider
from b2c_miner.storage.sql import Cursor


class SmartSpider(MinerSpider):
    """Crawls every active site, and serves all five queues. `-a sites=KEY,KEY` keeps it to those sites."""

    name = "smart"

    def __init__(self, sites: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.keys = sites.split(",") if sites else None
        self.job = plans.job_named(self.name, self.keys) if self.keys else EVERY_JOB

    def plan(self, cursor: Cursor) -> None:
        plans.plan_active_sites(cursor, self.job, self.budget, self.keys)

    def plan_more(self, cursor: Cursor) -> None:
        plans.plan_active_sites(cursor, self.job, self.budget, self.keys, only_new=True)
