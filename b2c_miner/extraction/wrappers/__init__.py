"""Wrappers: extractors that are generated for one site's templates, by comparing its pages."""

from collections.abc import Iterable

from b2c_miner.extraction.page import Page
from b2c_miner.extraction.wrappers.document import Wrapper, WrapperError
from b2c_miner.extraction.wrappers.learning import learn_wrappers
from b2c_miner.extraction.wrappers.site import SiteWrappers
from b2c_miner.record import PRODUCT

__all__ = ["SiteWrappers", "Wrapper", "WrapperError", "learn"]


def learn(pages: Iterable[tuple[str, str]], *, pattern: str = PRODUCT) -> SiteWrappers:
    """From unlabelled `(html, url)` pages of one site, of any kind of record. Six to a template is plenty."""
    parsed = [Page(html, url, pattern=pattern) for html, url in dict.fromkeys(map(tuple, pages))]
    if len(parsed) < 2:
        raise WrapperError(f"Learning compares pages, so it needs at least two different ones; it got {len(parsed)}.")
    wrappers = SiteWrappers(tuple(learn_wrappers(parsed)))
    for page in parsed:
        page.analyses.clear()  # some refer back to the page, and would keep its tree until the next collection
    return wrappers
