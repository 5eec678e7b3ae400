import pytest

import b2c_miner

TILES = "".join(
    f'<li><a href="/p/{n}"><img src="/{n}.jpg"><h3>Enamel Mug number {n}</h3></a><span>£{n}.50</span></li>'
    for n in range(4, 10)
)
PROSE = f"<p>{'The kettle that we liked best costs $49.99, and it boils a litre in three minutes. ' * 4}</p>" * 5


@pytest.mark.parametrize(
    "html",
    [
        "<title>Just a moment...</title><h1>shop.example</h1><p>Checking your browser</p>",
        "<title>Zugriff verweigert</title><p>Referenz 18.4f2</p>",
        '<title>shop.example</title><div id="px-captcha"></div>',
    ],
)
def test_a_bot_check_is_blocked(html):
    page = b2c_miner.extract(html)
    assert (page.kind, page.records) == ("blocked", ())


@pytest.mark.parametrize(
    ("html", "url"),
    [
        (f"<title>Shop</title><h1>Page not found</h1><ul>{TILES}</ul>", "/gone"),
        (f"<title>Boutique</title><h1>Page introuvable</h1><ul>{TILES}</ul>", "/gone"),
        (f"<title>Search</title><h1>Search</h1><p>No results for zorb</p><ul>{TILES}</ul>", "/search?q=zorb"),
        (f'<title>Kettles</title><meta property="og:type" content="article"><h1>Kettles</h1>{PROSE}', "/blog/kettles"),
    ],
    ids=["soft 404", "soft 404 in French", "empty search", "article"],
)
def test_prices_shown_in_passing_yield_no_record(html, url):
    page = b2c_miner.extract(html, url=f"https://shop.example{url}")
    assert (page.kind, page.records) == ("other", ())


def test_a_product_may_be_named_like_an_error():
    html = """<title>Access Denied</title><h1>Access Denied</h1><p>£8.99</p><button>Add to basket</button>
    <script type="application/ld+json">{"@type": "Book", "name": "Access Denied", "offers": {"price": 8.99}}</script>"""
    assert [record.title for record in b2c_miner.extract(html).records] == ["Access Denied"]


def test_a_product_page_that_blog_software_calls_an_article_is_read():
    html = f"""<title>Steel Kettle</title><meta property="og:type" content="article"><div><h1>Steel Kettle</h1>
    <p class="price">$35.00</p><button>Add to cart</button></div>{PROSE}"""
    assert [str(record.price) for record in b2c_miner.extract(html).records] == ["35.00"]


def test_a_bot_wall_s_script_on_an_ordinary_page_blocks_nothing():
    html = f"<title>Mugs</title><h1>Mugs</h1><ul>{TILES}</ul><script>watch('px-captcha')</script>"
    assert len(b2c_miner.extract(html, url="https://shop.example/mugs").records) == 6
