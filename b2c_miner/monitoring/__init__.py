"""How the crawl is doing, from Postgres and Redis together: for `status`, the web interface and Prometheus."""

from b2c_miner.monitoring.report import STALE_AFTER, Report, SiteReport, take_report

__all__ = ["STALE_AFTER", "Report", "SiteReport", "take_report"]
