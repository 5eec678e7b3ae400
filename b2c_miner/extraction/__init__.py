"""Page in, records out. Nothing here touches the network or a database."""

from dataclasses import replace

from b2c_miner.extraction import explanation
from b2c_miner.extraction.general import extract_page
from b2c_miner.extraction.page import Page, PageTooLargeError
from b2c_miner.record import PRODUCT, Extraction

__all__ = ["Page", "PageTooLargeError", "extract", "extract_page"]


def extract(
    html: str, url: str = "", *, currency: str | None = None, pattern: str = PRODUCT, explain: bool = False
) -> Extraction:
    """The records of one page.

    `currency` settles a symbol such as `$` when the page itself does not. `pattern` names the class of the records.
    `explain` fills `candidates` with what was weighed.
    """
    page = Page(html, url, currency=currency, pattern=pattern)
    found = extract_page(page)
    return replace(found, candidates=explanation.explain(page, found.kind)) if explain else found
