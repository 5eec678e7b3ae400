"""The one record of a product page, and how sure we are that the page is one."""

from math import exp
from typing import Any

from b2c_miner.extraction import money
from b2c_miner.extraction.fields.availability import availability_options, read_availability
from b2c_miner.extraction.fields.brand import brand_options, read_brand, read_brand_url
from b2c_miner.extraction.fields.buttons import buy_buttons
from b2c_miner.extraction.fields.codes import read_gtin, read_mpn, read_sku, sku_options
from b2c_miner.extraction.fields.condition import read_condition
from b2c_miner.extraction.fields.labelled import labelled
from b2c_miner.extraction.fields.layout import layout_of
from b2c_miner.extraction.fields.options import Option, explain
from b2c_miner.extraction.fields.price import price_options, read_list_price, read_price
from b2c_miner.extraction.fields.specs import read_specs
from b2c_miner.extraction.fields.stated import stated_on
from b2c_miner.extraction.fields.title import read_title, title_options
from b2c_miner.extraction.page import Page, per_page
from b2c_miner.record import Candidate, Record


@per_page
def detail_evidence(page: Page) -> Candidate:
    """Its score, from 0 to 1, is how likely the page is to be about one product."""
    layout, stated, price = layout_of(page), stated_on(page), read_price(page)
    buttons = buy_buttons(page)
    evidence = Option(None, "", "")
    evidence.weigh(-3.0, "most pages are not")
    evidence.weigh(2.5, "the markup describes one product", any(item.types for item in stated.products))
    evidence.weigh(1.0, "the markup states an offer", stated.offers)
    evidence.weigh(1.0, "OpenGraph calls it a product", "product" in page.meta.get("og:type", "").lower())
    evidence.weigh(min(price.score, 6.0) * 0.55 if price else 0.0, "a price of its own")
    evidence.weigh(2.0, "a buy button of its own", buttons)
    evidence.weigh(1.0, "a product code", any(labelled(page, field) for field in ("sku", "gtin", "mpn")))
    stock = read_availability(page)
    evidence.weigh(2.0 if not price and not buttons else 0.5, "a word on stock", stock and stock.score > 2)
    evidence.weigh(-1.5, "no heading", layout.heading is None)
    score = 1 / (1 + exp(-evidence.score))
    return Candidate("kind", "detail", round(score, 3), explain("kind", [evidence], None)[0].reasons)


def read_detail(page: Page) -> Record | None:
    """None when the page has no name for a product."""
    title = read_title(page)
    if title is None:
        return None
    price, brand = read_price(page), read_brand(page)
    found: dict[str, Option[Any] | None] = {
        "title": Option(title.value.text, title.method, title.raw),
        "price": price and Option(price.value.value, price.method, price.raw),
        "list_price": price and read_list_price(page, price.value),
        "availability": read_availability(page),
        "condition": read_condition(page, title.value.text),
        "brand": brand,
        "brand_url": brand and read_brand_url(page, brand.value),
        "sku": read_sku(page),
        "gtin": read_gtin(page),
        "mpn": read_mpn(page),
    }
    fields = {name: option for name, option in found.items() if option}
    specs = read_specs(page)
    currency = money.currency_of(page, price.value.shown.symbol if price and price.value.shown else None)
    return Record(
        **{name: option.value for name, option in fields.items()},
        url=page.url or None,
        currency=currency.code,
        currency_assumed=currency.assumed,
        attributes={name: option.value for name, option in specs.items()},
        confidence=detail_evidence(page).score,
        sources={name: option.source for name, option in (specs | fields).items()},
    )


def detail_candidates(page: Page) -> list[Candidate]:
    """What was weighed for each field, and why."""
    return [
        *explain("title", title_options(page), read_title(page)),
        *explain("price", price_options(page), read_price(page)),
        *explain("availability", availability_options(page), read_availability(page)),
        *explain("brand", brand_options(page), read_brand(page)),
        *explain("sku", sku_options(page), read_sku(page)),
    ]
