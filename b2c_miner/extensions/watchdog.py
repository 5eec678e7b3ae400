"""A Scrapy extension that interrupts whatever holds the reactor for too long, which is usually one page."""

import faulthandler
import signal
import sys
import threading
from types import FrameType
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

TICKS = 10
GRACE = 3


class StalledError(Exception):
    pass


class Watchdog:
    """Raises StalledError inside the stalled code, so that the page gets a strike and the worker goes on.

    It counts ticks rather than reading a clock, so a process that was suspended is not taken for stalled. A stall
    inside C code sees no ticks. There a timer on CPU time ends the process, and its leases lapse.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._seconds = crawler.settings.getfloat("MINER_STALL_SECONDS")
        if not self._seconds or threading.current_thread() is not threading.main_thread():
            raise NotConfigured
        self._missed = 0
        self._heartbeat = create_looping_call(self._beat)
        crawler.signals.connect(self._start, signals.engine_started)
        crawler.signals.connect(self._beat, signals.response_received)
        crawler.signals.connect(self._stop, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _start(self) -> None:
        tick = self._seconds / TICKS
        faulthandler.register(signal.SIGPROF, sys.__stderr__ or 2, all_threads=False, chain=True)
        signal.signal(signal.SIGALRM, self._tick)
        signal.setitimer(signal.ITIMER_REAL, tick, tick)
        self._heartbeat.start(tick)

    def _beat(self) -> None:
        self._missed = 0
        signal.setitimer(signal.ITIMER_PROF, self._seconds * GRACE)

    def _tick(self, number: int, frame: FrameType | None) -> None:
        self._missed += 1
        if self._missed > TICKS:
            self._beat()
            raise StalledError(f"no result after {self._seconds:g} seconds")

    def _stop(self) -> None:
        if self._heartbeat.running:
            self._heartbeat.stop()
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.setitimer(signal.ITIMER_PROF, 0)
