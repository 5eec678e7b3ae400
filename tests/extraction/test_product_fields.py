"""One trap for one reader at a time."""

import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from b2c_miner.extraction import Page
from b2c_miner.extraction.detail import read_detail
from b2c_miner.extraction.fields.availability import stock_of_markup, stock_of_text

BUY = "<button>Add to cart</button>"


def record(body, **stated):
    markup = json.dumps({"@type": "Product", "name": "Oak Stool"} | stated).replace("</", r"<\/") if stated else ""
    html = f"""<title>Oak Stool | Turnery</title><script type="application/ld+json">{markup}</script>
    <main><div><h1>Oak Stool</h1>{body}</div></main>"""
    return read_detail(Page(html, "https://turnery.example.co.uk/oak-stool"))


@pytest.mark.parametrize(
    ("body", "stated", "price", "list_price"),
    [
        ("<p>£40.00</p>", 45, "40.00", None),
        ("<p><span>£50.00</span> <span>£40.00</span></p>", 50, "40.00", "50.00"),
        ("<p>£120.00 (£40.00 per item) <s>£150.00</s></p>", 40, "120.00", "150.00"),
        ("<p>£40.00</p><p>Includes our usual oil finish</p><p>£50.00</p><p>-20%</p>", None, "40.00", "50.00"),
        ('<p class="recommended">Recommended price: £50.00</p><p>£40.00</p>', None, "40.00", "50.00"),
        ("<label><input type='checkbox'> Felt pads <b>£3.00</b></label><p>£40.00</p>", None, "40.00", None),
        ("<p>Loading</p>", 40, "40", None),
        ("<p>No longer available</p>", 40, None, None),
    ],
)
def test_the_price_is_what_a_buyer_pays_whatever_the_markup_says(body, stated, price, list_price):
    found = record(body + BUY * (price is not None), **({"offers": {"price": stated}} if stated else {}))
    assert (found.price, found.list_price) == (price and Decimal(price), list_price and Decimal(list_price))


@pytest.mark.parametrize(
    ("body", "availability"),
    [
        (f'{BUY}<span class="badge sold-out">Sold out</span>', "in_stock"),
        (f"<p>Availability: Out of stock</p>{BUY}", "out_of_stock"),
        ('<div class="modal"><p>Sold out</p></div>', None),
        ("<p>Image unavailable</p>", None),
        ("<p>Not available for pickup</p><p>In stock</p>", "in_stock"),
        ('<p><a href="/pre-orders">Pre-order</a></p>', None),
        ("<p>Verified Purchase</p>", None),
        ("<button disabled>Add to cart</button>", None),
        ("<form><select></select><button disabled>Add to cart</button></form>", "in_stock"),
        (f"<p>Available on backorder</p>{BUY}", "backorder"),
    ],
)
def test_only_words_about_the_product_decide_its_stock(body, availability):
    assert record(f"<p>£40.00</p>{body}").availability == availability


@pytest.mark.parametrize(
    ("text", "availability"),
    [
        ("Nicht mehr auf Lager", "out_of_stock"),
        ("0 in stock", "out_of_stock"),
        ("10 in stock", "in_stock"),
        ("Stokta yok", "out_of_stock"),
        ("품절", "out_of_stock"),
        ("غير متوفر", "out_of_stock"),
        ("Em estoque", "in_stock"),
        ("Solid oak", None),
    ],
)
def test_stock_is_read_in_any_language(text, availability):
    assert stock_of_text(text) == availability


def test_stock_terms_are_read_in_any_spelling():
    assert set(map(stock_of_markup, ["http://schema.org/OutOfStock", "out of stock", "oos"])) == {"out_of_stock"}


@pytest.mark.parametrize(
    ("line", "cost"),
    [
        ("Free delivery over £30", 0),
        ("Free delivery over £60", None),
        ("Free delivery for members", None),
        ("Fast shipping and free returns", None),
        ("Delivery: £4.50", Decimal("4.50")),
    ],
)
def test_delivery_is_free_only_if_it_is_for_anyone_who_buys_this(line, cost):
    assert record(f"<p>£40.00</p>{BUY}<p>{line}</p>").shipping_cost == cost


def test_a_shop_is_not_a_seller_on_its_own_site():
    sellers = (record("", offers={"price": 1, "seller": {"name": name}}).seller for name in ("Turnery", "Ash & Co"))
    assert list(sellers) == [None, "Ash & Co"]


@pytest.mark.parametrize("href", ["/brands/alder", "https://social.example/alder", "https://alder.reseller.example/"])
def test_a_page_about_a_brand_is_not_the_brand_s_site(href):
    assert record(f'<p>Brand: <a href="{href}">Alder</a></p>').brand_url is None


def test_several_sellers_of_one_item_are_not_variants():
    assert record("<p>£40.00</p>", offers=[{"price": 40}, {"price": 42}]).variants == ()


PROPERTIES = st.sampled_from(
    "name offers price lowPrice availability url brand sku gtin13 image hasVariant aggregateRating ratingValue "  # noqa: SIM905
    "bestRating reviewCount shippingDetails shippingRate value additionalProperty seller category @id @type".split()
)
ANY_VALUE = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["", "0", "9,5", "²", "http://[", "#a"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(PROPERTIES, inner, max_size=4),
    max_leaves=10,
)
PIECES = st.sampled_from(
    [
        *(
            f"<{end}{tag}>"
            for tag in ("p", "b", "s", "li", "tr", "td", "dt", "dd", "h1", "svg", "form")
            for end in ("", "/")
        ),
        *(
            "<a href='/x'>",
            "<img src=a.jpg>",
            "<select><option>S - £2",
            BUY,
            "Oak Stool",
            "£4",
            "0 €",
            "(",
            ":",
            " ",
            "›",
        ),
        *("SKU", "Brand:", "Sold out", "Free delivery", "Description", "4.5/5", "3 reviews", "-20%", "7 days"),
    ]
)


@given(st.dictionaries(PROPERTIES, ANY_VALUE, max_size=5), st.lists(PIECES, max_size=25))
def test_any_markup_and_any_page_give_a_sane_record(stated, pieces):
    found = record("".join(pieces), **stated)
    assert found.price is None or found.price > 0
    assert found.list_price is None or found.list_price > found.price
    assert found.rating is None or 0 <= found.rating <= 5
    assert 0 <= found.confidence <= 1
