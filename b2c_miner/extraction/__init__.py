"""Page in, records out. Nothing here touches the network or a database."""

from b2c_miner.extraction.general import extract_page
from b2c_miner.extraction.page import Page, PageTooLargeError
from b2c_miner.record import Extraction

__all__ = ["Page", "PageTooLargeError", "extract", "extract_page"]


def extract(html: str, url: str = "", *, currency: str | None = None) -> Extraction:
    """The records of one page. `currency` settles a symbol such as `$` when the page itself does not."""
    return extract_page(Page(html, url, currency=currency))
