"""The extractor that needs to know nothing about the site."""

from b2c_miner.extraction.page import Page
from b2c_miner.record import Extraction


def extract_page(page: Page) -> Extraction:
    return Extraction()
