"""Running a crawl from Python: worker processes, their progress, and a report. Importing it loads no Scrapy."""

from b2c_miner.jobs.report import Report, SiteReport
from b2c_miner.jobs.run import Observer, mine, refresh

__all__ = ["Observer", "Report", "SiteReport", "mine", "refresh"]
