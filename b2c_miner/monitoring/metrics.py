"""The report as Prometheus metrics. They come from the shared stores, so one exporter covers every worker."""

from collections.abc import Iterator
from datetime import timedelta

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from b2c_miner.frontier import Frontier
from b2c_miner.monitoring.report import Report, take_report
from b2c_miner.storage.database import Database

SITE_GAUGES = {
    "queued": "Pages queued or being fetched",
    "pages": "Pages on the candidate list",
    "offers": "Offers that are not delisted",
    "stale_offers": "Offers that have gone unseen for too long",
    "coverage": "Share of offers whose own page has been read",
    "record_yield": "Share of candidate pages that gave records",
    "wrapper_share": "Share of record pages read by a wrapper",
}


class CrawlCollector(Collector):
    def __init__(self, database_url: str, frontier: Frontier, stale_after: timedelta) -> None:
        self._database_url = database_url
        self._frontier = frontier
        self._stale_after = stale_after

    def collect(self) -> Iterator[Metric]:
        # Each scrape has a thread of its own, so a kept connection would never be used again.
        with Database(self._database_url) as database, database.transaction() as cursor:
            report = take_report(cursor, self._frontier, stale_after=self._stale_after)
        yield from _totals(report)
        yield from _per_site(report)


def _totals(report: Report) -> Iterator[Metric]:
    frontier = report.frontier
    yield GaugeMetricFamily("b2c_miner_problems", "Lines that `status` lists as problems", len(report.problems))
    yield GaugeMetricFamily("b2c_miner_workers", "Live workers", len(frontier.workers))
    yield GaugeMetricFamily("b2c_miner_set_aside_pages", "Pages that broke extraction", len(frontier.set_aside))
    yield GaugeMetricFamily("b2c_miner_candidate_sites", "Discovered sites that wait for approval", report.candidates)
    queues = GaugeMetricFamily("b2c_miner_queue_sites", "Sites that a root queue is serving", labels=["queue"])
    for queue, count in frontier.queues.items():
        queues.add_metric([queue], count)
    yield queues


def _per_site(report: Report) -> Iterator[Metric]:
    gauges = {
        name: GaugeMetricFamily(f"b2c_miner_site_{name}", meaning, labels=["site"])
        for name, meaning in SITE_GAUGES.items()
    }
    status = GaugeMetricFamily("b2c_miner_site_status", "1 for the status that it has", labels=["site", "status"])
    fetched = GaugeMetricFamily("b2c_miner_site_last_fetch_timestamp_seconds", "Its newest page", labels=["site"])
    failures = CounterMetricFamily("b2c_miner_site_failures", "Failed fetches", labels=["site", "reason"])
    for site in report.sites:
        for name, gauge in gauges.items():
            if (value := getattr(site, name)) is not None:
                gauge.add_metric([site.key], value)
        status.add_metric([site.key, site.status], 1)
        if site.last_fetched:
            fetched.add_metric([site.key], site.last_fetched.timestamp())
        for reason, count in site.failures.items():
            failures.add_metric([site.key, reason], count)
    yield from (*gauges.values(), status, fetched, failures)
