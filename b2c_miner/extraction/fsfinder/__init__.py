"""FSFinder: find a page's frequent structure, and read it as a list of records.

Finding the structure is cheap and reading it is not, so a caller can weigh the page in between.
"""

from collections.abc import Iterator

from lxml.html import HtmlElement

from b2c_miner.extraction.fsfinder.blocks import Blocks
from b2c_miner.extraction.fsfinder.ranking import Structure, rank_structures
from b2c_miner.extraction.fsfinder.records import read_records
from b2c_miner.extraction.fsfinder.tiles import leads_on
from b2c_miner.extraction.money import amounts_on
from b2c_miner.extraction.page import Page, per_page
from b2c_miner.extraction.patterns import load_pattern
from b2c_miner.record import PRODUCT, Record

__all__ = ["Structure", "main_list", "main_structure", "structures_on"]


@per_page
def structures_on(page: Page) -> list[Structure]:
    """The likeliest main list first."""
    return rank_structures(page, Blocks(page, _seeds(page)), needs_pictures=page.pattern == PRODUCT)


def main_structure(page: Page) -> Structure | None:
    return next(iter(structures_on(page)), None)


def main_list(page: Page) -> list[Record]:
    """The records of the main structure, however likely that is to be a list."""
    structure = main_structure(page)
    return read_records(page, structure.tiles, priced=_is_priced(page)) if structure else []


def _is_priced(page: Page) -> bool:
    return "price" in load_pattern(page.pattern).fields


def _seeds(page: Page) -> Iterator[HtmlElement]:
    if _is_priced(page):
        return (amount.element for amount in amounts_on(page))
    return (link for link in page.root.iter("a") if leads_on(link.get("href")) and len(page.text.of(link)) > 3)
