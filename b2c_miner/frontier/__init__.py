"""What is left to fetch, shared by every worker through Redis. Only `scheduler` needs Scrapy."""

from b2c_miner.frontier.client import Frontier
from b2c_miner.frontier.model import EVERY_JOB, Entry, Lease, Outcome, Pass, Priority, Queue, Scope

__all__ = ["EVERY_JOB", "Entry", "Frontier", "Lease", "Outcome", "Pass", "Priority", "Queue", "Scope"]
