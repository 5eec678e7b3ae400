"""Which links of a page are followed."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.settings import Settings

from b2c_miner import Extraction, PageKind, Record, traps
from b2c_miner.extraction.page import Page
from b2c_miner.frontier import Entry, Lease, Scope
from b2c_miner.frontier.model import fingerprint
from b2c_miner.frontier.plans import is_home
from b2c_miner.spiders.links import Links
from b2c_miner.spiders.origin import Origin
from tests.crawl.shop import html

SHOP = "https://shop.test"


def chosen(links, at="/", *, scope=Scope.SITE, extraction=None, head=""):
    settings = Settings()
    settings.setmodule("b2c_miner.settings")
    lease = Lease("1", SimpleNamespace(id="1"), Entry(SHOP + at, scope))
    page = Page(html("Shop", links=links, head=head), SHOP + at)
    return Links(settings).choose(Origin(SimpleNamespace(page=page, url=page.url, lease=lease, extraction=extraction)))


def followed(*arguments, **options):
    return [entry.url.removeprefix(SHOP) for entry in chosen(*arguments, **options)]


@pytest.mark.parametrize(
    "link",
    [
        *["/cart", "/Basket.aspx", "/en/checkout/", "/my-account/orders", "/wp-login.php", "/sign_out", "/panier"],
        *["/?add-to-cart=5", "/index.php?route=checkout/cart", "/shop?action=buy_now", "/products/mug/add-to-cart"],
        *["/shoes?sort_by=price", "/shoes?filter.v.size=9", "/shoes?min_price=5", "/calendar/2031/07", "/a/b/a/b/a/b"],
        *["/photo.JPG", "/app.js?v=2", "mailto:a@shop.test", "https://other.test/", "https://u:p@shop.test/a"],
        *["https://shop.test:99999/", "https://de.shop.test/", "/fr-ca/", "/?currency=USD", "/" + "x" * 2000],
    ],
)
def test_these_are_not_followed(link):
    assert followed(["/about", link]) == ["/about"]


@pytest.mark.parametrize(
    "link",
    [
        *["/products/basket", "/collections/bag/products/tote", "/baskets", "/golf-cart-battery", "/calendar", "/tv/"],
        *["/index.php?main_page=product_info&cPath=1&products_id=3", "/item?sid=12", "/shoes?page=2", "/2/2/2"],
        *["/women/bag/leather-tote-123", "/sport/basket/ballon-taille-7"],
        "https://store.shop.test/",
    ],
)
def test_these_are_followed(link):
    assert followed([link]) == [link]


def test_a_session_id_is_cut_from_a_link():
    assert followed([f"/item?sid={'3f' * 16}&id=4", "/list;jsessionid=9A"]) == ["/item?id=4", "/list"]


def test_a_shop_keeps_to_the_language_that_it_was_entered_in():
    assert followed(["/de/a", "/en/a", "/help"], at="/de/") == ["/de/a", "/help"]
    assert followed(["/de/", "/en/a", "/en/b"]) == ["/en/a", "/en/b"]
    assert followed(["/a", "/english"], head='<link rel="alternate" hreflang="en-GB" href="/english">') == ["/a"]


def test_the_next_page_and_the_records_come_before_other_links_and_are_no_traps():
    records = (Record(url=f"{SHOP}/mug?color=red"),)
    extraction = Extraction(kind=PageKind.LIST, records=records, next_page=f"{SHOP}/mugs?sort=name&page=2")
    entries = sorted(chosen(["/about"], at="/mugs", extraction=extraction), key=lambda entry: -entry.priority)
    assert [entry.url for entry in entries] == [extraction.next_page, records[0].url, f"{SHOP}/about"]


def test_a_category_seed_reaches_its_pages_and_subcategories_only():
    links = ["/shoes?page=2", "/shoes/page/3/", "/shoes/boots", "/shoes-care", "/hats", "/"]
    assert followed(links, at="/shoes", scope=Scope.SECTION) == links[:3]
    assert followed(["/c.php?id=1&p=2", "/c.php?id=2"], at="/c.php?id=1", scope=Scope.SECTION) == ["/c.php?id=1&p=2"]


@pytest.mark.parametrize("path", ["/", "/index.html", "/en-gb/", "/de/home", "/?utm_source=mail"])
def test_these_seeds_stand_for_the_whole_shop(path):
    assert is_home(SHOP + path)


@pytest.mark.parametrize("path", ["/tv/", "/de/schuhe", "/index.php?cat=4", "/shoes/index.html"])
def test_these_seeds_stand_for_a_part(path):
    assert not is_home(SHOP + path)


@given(st.lists(st.sampled_from(["//", "https://shop.test", "page=", "cart", *"/?&=#%:[]@\\ .1é\u2100"])).map("".join))
def test_whatever_a_link_says_only_web_addresses_on_the_site_are_queued(link):
    for entry in chosen([link]):
        assert traps.Address.of(entry.url).host.rstrip(".:1").endswith("shop.test")
        assert len(fingerprint(entry.url)) == 17
