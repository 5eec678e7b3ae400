"""The demo's four shops, each with its own wording and units, and one of them without any codes."""

from collections import defaultdict
from datetime import date
from random import Random

import pytest

from b2c_miner.demo import DemoSite, DemoWeb
from b2c_miner.demo.catalogue import profiles

CODES = {"norvane": ("gtin", "mpn"), "brightcart": ("gtin", "mpn"), "ohmstead": ("gtin",), "pennywatt": ()}


def demo_offers():
    web = DemoWeb(date(2025, 6, 1))
    return [(shop, offer) for shop in CODES for offer in DemoSite(profiles()[shop], "", web).offers()]


def page_of(market, shop, offer):
    return market.page(
        f"{shop}/{offer.item.number}",
        offer.title,
        price=offer.price,
        currency="EUR",
        description=offer.blurb,
        attributes=offer.fields,
        breadcrumbs=tuple(filter(None, (offer.section.parent, offer.section.name))),
        **{code: offer.item.facts[code] for code in CODES[shop]},
    )


@pytest.mark.parametrize("seed", range(2))
def test_each_product_is_one_row_with_its_makers_specifications_in_any_order(market, seed):
    market.site("norvane", "manufacturer")
    offers = demo_offers()
    captures = [page_of(market, shop, offer) for shop, offer in offers]
    captures += [market.tiles(page) for page in captures]
    Random(seed).shuffle(captures)
    for start in range(0, len(captures), 8):
        market.store(*captures[start : start + 8])

    expected = defaultdict(list)
    for shop, offer in sorted(offers, key=lambda each: each[0]):
        expected[offer.item.number].append(f"{shop}/{offer.item.number}")
    assert market.groups() == sorted(map(" ".join, expected.values()))
    for offer in (offer for shop, offer in offers if shop == "norvane"):
        product, facts = market.product(f"norvane/{offer.item.number}"), offer.item.facts
        assert (product.title, product.brand, product.list_price) == (offer.title, "Norvane", facts["price"])
        assert [product.specs[name] for name in ("weight", "colour", "type", "model")] == [
            facts[name] for name in ("kg", "colour", "type", "model")
        ]
