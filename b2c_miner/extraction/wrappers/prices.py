"""A wrapper's price is a box, not a number: what the box holds differs between a sale and a plain day."""

import re
from html import escape

from lxml.html import HtmlElement, tostring

from b2c_miner.extraction import money
from b2c_miner.extraction.page import Page
from b2c_miner.extraction.wrappers.locators import text_of

MAX_BOX_LENGTH = 400
_NUMBER = re.compile(r"\d(?:[\d.,'’ ]*\d)?")


def prices_in(page: Page, box: HtmlElement) -> money.Prices:
    return money.choose_prices(page, money.amounts_in(page, box))


def prices_in_box_alone(box: HtmlElement | str) -> money.Prices:
    """Without a pass over the whole page, and so without its stylesheets and its evidence of a decimal mark."""
    html = escape(box) if isinstance(box, str) else tostring(box, encoding="unicode", with_tail=False)
    fragment = Page(f'<p class="price">{html}</p>' if isinstance(box, str) else html, "")
    return money.choose_prices(fragment, money.amounts_on(fragment))


def form_of(box: HtmlElement) -> str:
    return _NUMBER.sub("#", text_of(box))
