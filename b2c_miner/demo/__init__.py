"""Invented shops on loopback, for the demo and the tests."""

from b2c_miner.demo.server import serve
from b2c_miner.demo.site import DemoSite, DemoWeb

__all__ = ["DemoSite", "DemoWeb", "serve"]
